import { diagnostic, type Diagnostic } from "../../model/diagnostics/index.ts";
import type { Protocol } from "../../model/protocol.ts";
import { CNames } from "../../naming/c.ts";
import { words } from "../../naming/claim.ts";

/**
 * Headers of the cores for AVR and ESP32, and of the libraries that come with those or with the IDE. All are on one
 * include path with `<name>.h`, and Windows and macOS ignore case.
 */
const HEADERS = words(`
  Arduino base64 binary cbuf Client HardwareSerial IPAddress new pgmspace pins_arduino PluggableUSB Print Printable
  Server Stream USBAPI USBCore USBDesc WCharacter wiring_private WString
  EEPROM Ethernet Firmata FS Keyboard LiquidCrystal Mouse Network Preferences Servo SoftwareSerial Stepper Ticker
  Update WebServer Wire`);

/** The macros of every AVR sketch that a protocol's name and a word or two of the user's are likely to spell. */
const MACROS = new RegExp(
  `^(${words(`
    INPUT_PULLUP LED_BUILTIN(_[RT]X)? NUM_(ANALOG_INPUTS|DIGITAL_PINS) RAND(OM)?_MAX
    PIN_(A\\d|A1[0-5]|SPI_(MISO|MOSI|SCK|SS)|WIRE_S(CL|DA))
    SERIAL_(([RT]X_)?BUFFER_SIZE|[5-8][NEO][12]|PORT_(MONITOR|USBVIRTUAL|HARDWARE(_OPEN)?[1-3]?))
    SLEEP_MODE_(IDLE|ADC|PWR_(DOWN|SAVE)|(EXT_)?STANDBY)`).join("|")})$`,
);

/** Names that are free elsewhere, and that a sketch could not use. */
export function checkArduinoNames(protocol: Protocol): Diagnostic[] {
  const { name, at } = protocol;
  const header = HEADERS.find((each) => each.toLowerCase() === name);
  if (header) return [diagnostic("bad-protocol-name", at, { name, takenBy: `the name of Arduino's ${header}.h` })];
  return new CNames(protocol).claims
    .filter(({ symbol }) => MACROS.test(symbol))
    .map(({ symbol, owner, at }) =>
      diagnostic("name-clash", at, { first: "a macro of Arduino", second: owner, symbol, language: "C" }),
    );
}
