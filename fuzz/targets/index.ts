import { maze } from "../../firmware/maze/fuzz/target.ts";
import { ocean } from "../../firmware/ocean/fuzz/target.ts";
import type { Target } from "../target.ts";
import { codecs, formats, parsers } from "./decoders.ts";
import { links } from "./links.ts";
import { records } from "./records.ts";
import { services } from "./services.ts";

export const TARGETS: Record<string, Target> = { codecs, records, formats, parsers, links, services, ocean, maze };
