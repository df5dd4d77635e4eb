// The bar between the page and the panel, which is dragged or moved with the arrow keys.

import { byId } from "./dom.js";

const [LEAST, STEP] = [300, 40];
const bar = byId("splitter");

function resize(width) {
  const allowed = Math.round(Math.max(LEAST, Math.min(width, innerWidth - LEAST)));
  bar.parentElement.style.setProperty("--panel", `${allowed}px`);
  bar.ariaValueNow = Math.round((100 * allowed) / innerWidth);
  sessionStorage.panelWidth = allowed;
}

bar.onpointerdown = (event) => {
  event.preventDefault();
  bar.setPointerCapture(event.pointerId);
  document.body.classList.add("resizing");
};
bar.onlostpointercapture = () => document.body.classList.remove("resizing");
bar.onpointermove = (event) => bar.hasPointerCapture(event.pointerId) && resize(innerWidth - event.clientX);
bar.onkeydown = ({ key }) => {
  const change = { ArrowLeft: STEP, ArrowRight: -STEP }[key];
  if (change) resize(byId("panel").offsetWidth + change);
};
if (sessionStorage.panelWidth) resize(Number(sessionStorage.panelWidth));
