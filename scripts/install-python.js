// Makes the tests' Python environment. `npm test` runs this beside `npm ci`, since each keeps only one core busy.
import { pythonWith } from "./lib/python-tools.js";

pythonWith();
