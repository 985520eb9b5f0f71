// The controls that change how the mark is shown. They never change what is read from it.

import { byId } from "./api.js";
import { UNADJUSTED } from "./picture.js";

export const PLAIN_VIEW = { ...UNADJUSTED, rotation: 0, mirror: false };

// As the service's fields.
export function currentView() {
  return {
    brightness: Number(byId("brightness").value),
    contrast: Number((2 ** byId("contrast").value).toPrecision(3)),
    invert: byId("invert").checked,
    channel: byId("channel").value,
    rotation: Number(byId("rotation").value),
    mirror: byId("mirror").checked,
  };
}

export function setView(view) {
  for (const id of ["brightness", "channel", "rotation"]) byId(id).value = view[id];
  for (const id of ["invert", "mirror"]) byId(id).checked = view[id];
  byId("contrast").value = Math.log2(view.contrast);
  byId("adjustments").dispatchEvent(new Event("input"));
}

byId("plain-view").onclick = () => setView(PLAIN_VIEW);
