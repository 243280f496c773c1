// Text is left as text, as in a WebSocket text frame, so UTF-8 costs it nothing here.
const codec = [JSON.stringify, JSON.parse];

export default { Fire: codec, CellsDirty: codec, CellsAll: codec, MazeView: codec, Telemetry: codec };
