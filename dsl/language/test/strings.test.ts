import { test } from "uvu";
import { protocolOf } from "../../../testing/declare.ts";

test("a string table's value type is inferred, and mistakes do not compile", () =>
  protocolOf(`
    const Ship = enumeration(["Cruiser"]);
    export const Notice = strings({
      locales: ["en", "pt-BR"],
      entries: {
        Bare: { en: "a", "pt-BR": "b" },
        Big: { args: { n: u64, name: text(3) }, en: "{n}{name}", "pt-BR": "{n}{name}" },
      },
    }).fallback({ kind: "Bare" }).formerly({ Big: "Large" });
    type Expected = { kind: "Bare" } | { kind: "Big"; value: { n: bigint; name: string } };
    type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
    const exact: Same<Infer<typeof Notice>, Expected> = true;

    function neverRun() {
      // @ts-expect-error
      Notice.fallback({ kind: "Big" });
      // @ts-expect-error
      Notice.formerly({ Nope: "Old" });
      // @ts-expect-error
      strings({ locales: ["en", "ru"], entries: { A: { en: "a" } } });
      // @ts-expect-error
      strings({ locales: ["en", "ru"], separators: { en: "," }, entries: { A: { en: "a", ru: "b" } } });
      // @ts-expect-error
      labels(Ship, {});
    }
    export default protocol({ name: "demo" });`));

test.run();
