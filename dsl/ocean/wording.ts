import { bool, enumeration, int, labels, list, strings } from "wirepact";
import { GRID_CELLS, GRID_SIDE, Hull, Hulls, Player, ShotCount } from "./board.ts";
import { MenuItem } from "./menus.ts";
import { Brightness, Volume } from "./settings.ts";

// The font has printable ASCII, "—" and "·". The panel wraps and shrinks a text to fit its place.

const hullNames = labels(Hull, {
  Leviathan: { en: "LEVIATHAN" },
  Dreadnought: { en: "DREADNOUGHT" },
  Carrier: { en: "CARRIER" },
  Battleship: { en: "BATTLESHIP" },
  Frigate: { en: "FRIGATE" },
  Cruiser: { en: "CRUISER" },
  Submarine: { en: "SUBMARINE" },
  Destroyer: { en: "DESTROYER" },
});

const itemNames = labels(MenuItem, {
  StartGame: { en: "Start Game" },
  Rules: { en: "Rules" },
  Brightness: { en: "Brightness" },
  BackToTitle: { en: "Back to Title" },
  Back: { en: "< back >" },
  Six: { en: "6 x 6" },
  Eight: { en: "8 x 8" },
  Ten: { en: "10 x 10" },
  Twelve: { en: "12 x 12" },
  HitFiresAgain: { en: "Hit — Fire Again" },
  Salvo: { en: "Salvo" },
  OneHitSink: { en: "One-Hit Sink" },
  ShipsCanTouch: { en: "Ships Can Touch" },
  AnnounceSunk: { en: "Announce Ship Sunk" },
  EndGame: { en: "End Game" },
  Restart: { en: "Restart" },
  Resume: { en: "Resume" },
  Rematch: { en: "Rematch" },
  NewGame: { en: "New Game" },
  Auto: { en: "Auto" },
  Manual: { en: "Manual" },
  Menu: { en: "Menu" },
  Shuffle: { en: "Shuffle" },
  Ok: { en: "OK" },
  Ready: { en: "Ready" },
});

/** A rule that is not at its default. */
export const Variant = enumeration(["FireAgain", "Salvo", "OneHitSink", "NoTouch", "NoAnnounce"]);

const variantNames = labels(Variant, {
  FireAgain: { en: "Fire-Again" },
  Salvo: { en: "Salvo" },
  OneHitSink: { en: "One-Hit" },
  NoTouch: { en: "No-Touch" },
  NoAnnounce: { en: "No-Announce" },
});

/** What the brain has a console say. */
export const Notice = strings({
  locales: ["en"],
  labels: [hullNames],
  separators: { en: { between: ", ", last: " AND " } },
  entries: {
    Hit: { en: "YOU HIT A SHIP" },
    Miss: { en: "YOU MISSED" },
    HitFireAgain: { en: "HIT — FIRE AGAIN" },
    /** Only with Announce on. */
    SankTheirs: { args: { hulls: Hulls }, en: "YOU SANK THEIR {hulls}" },
    TheyHit: { args: { hull: Hull }, en: "THEY HIT YOUR {hull}" },
    TheyMissed: { en: "THEY MISSED" },
    TheyFireAgain: { en: "THEY FIRE AGAIN" },
    SankYours: { args: { hulls: Hulls }, en: "THEY SANK YOUR {hulls}" },
    Tally: {
      args: { hits: ShotCount, misses: ShotCount },
      en: "{hits, plural, one {# HIT} other {# HITS}}, {misses, plural, one {# MISS} other {# MISSES}}",
    },
    EndedTheGame: { args: { player: Player }, en: "PLAYER {player} ENDED THE GAME" },
    FleetRefused: { en: "THE BRAIN REFUSED THAT FLEET" },
    ShotRefused: { en: "THE BRAIN REFUSED THAT SHOT" },
  },
});

const Cells = int(0, GRID_CELLS);
const volley = { armed: ShotCount, shots: ShotCount };

/** What a console says by itself. */
export const Text = strings({
  locales: ["en"],
  labels: [hullNames, itemNames, variantNames],
  entries: {
    Name: { en: "OCEAN BATTLE" },
    Player: { args: { player: Player }, en: "PLAYER {player}" },
    Practice: { en: "PRACTICE" },
    PressToHost: { en: "PRESS THE DIAL TO HOST" },
    PressToPractise: { en: "PRESS THE DIAL TO PRACTISE" },
    OneConsole: { en: "One console: you play the brain" },
    Unplugged: { args: { player: Player }, en: "PLAYER {player} IS UNPLUGGED" },
    LinkLost: { en: "LINK LOST — CHECK CABLE" },
    LinkLostHelp: { en: "Is the brain switched on?" },
    InterruptedHelp: { en: "Play resumes unless the brain lost power" },
    GameLost: { en: "THE GAME ENDED WITH THE LINK DOWN" },
    Mismatch: { en: "FIRMWARE MISMATCH" },
    MismatchHelp: { en: "Flash all three units from one build" },

    Standby: { en: "STANDBY" },
    Hosting: { args: { player: Player }, en: "PLAYER {player} IS HOSTING" },
    Practising: { args: { player: Player }, en: "PLAYER {player} IS PRACTISING" },
    RulesStrip: {
      args: { variants: list(Variant, Variant.members.length) },
      separators: " · ",
      en: "Rules: {variants, plural, =0 {Standard} one {{variants}} other {{variants}}}",
    },

    Item: { args: { item: MenuItem }, en: "{item}" },
    BrightnessRow: { args: { level: Brightness }, en: "Brightness: {level}" },
    Toggle: { args: { on: bool }, en: "{on, select, true {[YES]} false {[NO]}}" },
    ShipCount: { args: { count: ShotCount }, en: "{count, plural, one {# ship} other {# ships}}" },
    ItemHelp: {
      args: { item: MenuItem },
      en:
        "{item, select, Brightness {This console only} HitFiresAgain {A hit keeps your turn} " +
        "Salvo {One shot for each ship you have afloat} OneHitSink {The first hit sinks a ship} " +
        "ShipsCanTouch {With NO, not even at the corners} AnnounceSunk {The attacker is told what sank} " +
        "Restart {Same size and rules, new fleets} Rematch {Same fleets, same rules} " +
        "NewGame {Same rules, new fleets} other {}}",
    },
    GreyedBySalvo: { en: "Fire Again is off while Salvo is on" },
    AdjustHelp: { en: "Turn to adjust, press to keep" },
    SizesTitle: { en: "START GAME" },
    RulesTitle: { en: "RULES" },
    PausedTitle: { en: "MENU" },
    EndingTitle: { en: "END GAME" },

    PlaceFleet: { en: "PLACE YOUR FLEET" },
    MethodHelp: { en: "Let the brain place your ships, or do it by hand" },
    LiftHelp: { en: "Press any ship on the grid to move it" },
    Hull: { args: { hull: Hull }, en: "{hull}" },
    Placed: { args: { count: Cells, length: int(1, GRID_SIDE) }, en: "{count} OF {length} PLACED" },
    NotStraight: { en: "SHIPS MUST BE IN A STRAIGHT LINE" },
    HasGap: { en: "SHIPS MAY NOT HAVE GAPS" },
    Touching: { en: "SHIPS MAY NOT TOUCH" },
    PressToPlace: { en: "PRESS THE DIAL TO PLACE IT" },
    PickHelp: { en: "Press its cells" },
    DropHelp: { en: "Press to unselect" },
    Ready: { en: "READY" },
    StandBy: { en: "STAND BY FOR OTHER PLAYER" },

    YourTurn: { en: "YOUR TURN" },
    TheirTurn: { en: "THEIR TURN" },
    Firing: { en: "FIRING" },
    Incoming: { en: "INCOMING" },
    YourFleet: { en: "YOUR FLEET" },
    YourShots: { en: "YOUR SHOTS" },
    TheirFleet: { en: "THEIR FLEET" },
    AimHelp: { en: "Press a cell to aim" },
    FireHelp: { en: "PRESS IT AGAIN TO FIRE" },
    Sending: { en: "SENDING YOUR SHOT" },
    /** In place of a list of sinkings that is too long for its place. */
    SankMany: {
      args: { theirs: bool, count: ShotCount },
      en: "{theirs, select, true {YOU SANK {count} OF THEIR SHIPS} false {THEY SANK {count} OF YOUR SHIPS}}",
    },
    AlreadyFired: { en: "ALREADY FIRED" },
    WaitHelp: { en: "They are taking aim" },
    MenuHelp: { en: "Turn the dial for the menu" },
    CancelHelp: { en: "Press the dial to cancel" },
    Volley: { args: volley, en: "VOLLEY: {armed} OF {shots} ARMED" },
    VolleyHelp: { en: "Arm cells, then press the dial to fire" },
    VolleyEmpty: { en: "ARM A CELL FIRST" },
    VolleyFull: { en: "NO SHOTS LEFT TO ARM" },
    VolleyPartial: {
      args: { unused: ShotCount },
      en: "{unused, plural, one {# SHOT} other {# SHOTS}} UNUSED. PRESS AGAIN TO FIRE",
    },

    GameOver: { en: "GAME OVER" },
    Won: { en: "YOU WIN" },
    Lost: { en: "YOU LOSE" },
    Score: {
      args: { hits: Cells, shots: Cells },
      en: "{hits, plural, one {# hit} other {# hits}} in {shots, plural, one {# shot} other {# shots}}",
    },
    HostChooses: { args: { player: Player }, en: "Player {player} chooses" },
  },
});

/** The brain's own screen, where 21 characters fill a line. */
export const ScreenText = strings({
  locales: ["en"],
  maxWidth: 21,
  entries: {
    Name: { en: "OCEAN BATTLE" },
    Volume: { maxWidth: 10, en: "VOLUME" },
    Level: { args: { level: Volume }, maxWidth: 3, en: "{level, plural, =0 {OFF} one {#} other {#}}" },
    Port: { args: { player: Player, up: bool }, maxWidth: 10, en: "P{player} {up, select, true {OK} false {--}}" },
  },
});
