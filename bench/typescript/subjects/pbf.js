// As pbf's own manual has it, which gives the smaller bundle.
import { PbfWriter } from "pbf";
import { codecs } from "./pbf-codecs.js";

export default codecs((write) => (value) => {
  const writer = new PbfWriter();
  write(value, writer);
  return writer.finish();
});
