import { importGenerated } from "../../../../testing/generated.ts";
import { cEnds } from "./c-end.ts";

/** Every way to put the two languages at the two ends of a link. */
export const PAIRS = [
  ["C", "TypeScript"],
  ["TypeScript", "C"],
];

export function codeOf(action) {
  try {
    action();
    return "OK";
  } catch (error) {
    if (!error.code) throw error;
    return error.code;
  }
}

function bootTypeScript({ protocol }, module, role, { deaf = false, longestSilenceMs }) {
  const handlerOf = ({ name: message, reply }) =>
    reply
      ? (value) =>
          new Promise((resolve, reject) => end.hear({ message, value, reply: resolve, refuse: () => reject("no") }))
      : (value) => void end.hear({ message, value });
  const link = module.createLink(module[`${role}Role`], {
    on: deaf ? {} : Object.fromEntries(protocol.messages.map((message) => [message.name, handlerOf(message)])),
    onPhase: (phase) => end.hearPhase(phase),
    onRole: (name) => end.roles.push(name),
    onOutdated: (name) => end.outdated.push(name),
    onError: (error) => error === "no" || Promise.reject(error),
    queueBytes: 9300,
    longestSilenceMs,
  });
  const end = {
    heard: [],
    phases: [],
    roles: [],
    outdated: [],
    hear: (message) => end.heard.push(message),
    hearPhase: (phase) => end.phases.push(phase),
    phase: () => link.phase,
    role: () => link.role,
    peerRole: () => link.peerRole,
    differing: () => link.differing,
    counters: () => ({ ...link.counters }),
    supports: link.supports,
    send: (message, value) => codeOf(() => link.send[message](value)),
    request(message, value) {
      const outcome = {};
      link.send[message](value).then(
        (reply) => Object.assign(outcome, { code: "OK", reply }),
        ({ code }) => Object.assign(outcome, { code }),
      );
      return outcome;
    },
    assign: (name) => codeOf(() => link.assignRole(name)),
    hangUp: link.hangUp,
    serial: (seed, now) => new module.WireSerial(link, seed, now),
    socket: (now, server) => new module.WireWebSocket(link, now, server),
    packets(seed, start) {
      const packets = new module.WirePackets(link, seed, start);
      return {
        receive: (bytes, now) => packets.receive(bytes, now) ?? "OK",
        tick: (now) => packets.tick(now),
        next: () => packets.next(),
        useRelease: (label) => codeOf(() => packets.useRelease(label)),
      };
    },
  };
  return end;
}

/** `boot(language, role)` gives a new end of a link. It looks the same in both languages, so each test runs on both. */
export async function endsOf(generated) {
  const module = await importGenerated(generated);
  let bootC;
  const boot = (language, role, options = {}) =>
    language === "C"
      ? (bootC ??= cEnds(generated, module))(role, options)
      : bootTypeScript(generated, module, role, options);
  return { ...generated, module, boot };
}

/** Lets pending promises run. */
export const settled = () => new Promise(setImmediate);

/** The names and values of what an end has heard since the last call. */
export const drain = (end) => end.heard.splice(0).map(({ message, value }) => [message, value]);

/** The counters that are not zero. */
export const faults = (end) => Object.fromEntries(Object.entries(end.counters()).filter(([, count]) => count > 0));

/** Joins two ends by a perfect serial cable or WebSocket. `a` is the server. `run` lets simulated time pass. */
export function join(transport, a, b, { clientRole, start = 0 } = {}) {
  const isSerial = transport === "serial";
  const sides = isSerial
    ? [a.serial(1, start), b.serial(2, start)]
    : [a.socket(start, { clientRole }), b.socket(start)];
  const output = (side) => {
    if (isSerial) return [side.transmit(wire.now)].filter((bytes) => bytes.length > 0);
    const packets = [];
    for (let packet = side.tick(wire.now) && side.next(); packet; packet = side.next()) packets.push(packet);
    return packets;
  };
  const wire = {
    sides,
    now: start,
    /** What each side has sent. */
    log: [[], []],
    /** Whether what each side sends is lost. */
    cut: [false, false],
    async run(ms = 50) {
      for (const end = wire.now + ms; wire.now < end;) {
        wire.now += 5;
        for (const from of [0, 1]) {
          for (const bytes of output(sides[from])) {
            wire.log[from].push(bytes);
            if (!wire.cut[from]) sides[1 - from].receive(bytes, wire.now);
          }
        }
        if (wire.now % 25 === 0) await settled();
      }
      await settled();
      return wire;
    },
  };
  return wire.run();
}
