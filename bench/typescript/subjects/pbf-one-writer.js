// One writer with room to spare, and a copy of what it wrote, is much faster than a new writer each time.
import { PbfWriter } from "pbf";
import { codecs } from "./pbf-codecs.js";

const writer = new PbfWriter(new Uint8Array(1024));

export default codecs((write) => (value) => {
  writer.pos = 0;
  write(value, writer);
  return writer.buf.slice(0, writer.pos);
});
