// The panel is rebuilt after every change. This keeps that from undoing what the user is in the middle of.

import { byId, make } from "./dom.js";

const waiting = new Map();
let isPressing = false;

/** Give the element `id` the children that `build` returns, once no click or typing in it is under way. */
export function redraw(id, build) {
  waiting.set(id, build);
  flush();
}

function flush() {
  for (const [id, build] of waiting) {
    const holder = byId(id);
    const focused = holder.contains(document.activeElement) ? document.activeElement : null;
    if (isPressing || focused?.isEdited?.()) continue;
    waiting.delete(id);
    const { selectionStart, selectionEnd } = focused ?? {};
    holder.replaceChildren(...build());
    if (focused && focused !== holder) refocus(holder, focused.dataset.key, selectionStart, selectionEnd);
  }
}

/** Only a control with a `key` keeps the focus. Buttons that remove have none, or Enter would remove the next. */
function refocus(holder, key, selectionStart, selectionEnd) {
  const same = key && [...holder.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key);
  (same || holder).focus({ preventScroll: true });
  if (same?.type === "text") same.setSelectionRange(selectionStart, selectionEnd);
}

/** A name that can be typed over. Enter or leaving it calls `rename`, and Esc puts the old name back. */
export function nameInput(name, key, rename) {
  const input = make("input", { value: name, key, title: "Rename", ariaLabel: "Field name", maxLength: 100, spellcheck: false });
  let current = name;
  const fit = () => (input.style.width = `${Math.min(input.value.length, 24) + 1.5}ch`);
  const finish = () => {
    if (input.isEdited() && input.value.trim()) rename((current = input.value));
    input.value = current;
    fit();
  };
  fit();
  return Object.assign(input, {
    isEdited: () => input.value !== current,
    finish,
    oninput: fit,
    onblur() {
      finish();
      setTimeout(flush);
    },
    onkeydown({ key: pressed, isComposing }) {
      if (isComposing || !["Enter", "Escape"].includes(pressed)) return;
      if (pressed === "Escape") input.value = current;
      finish();
      // Out of the name, so that the next key is a shortcut again.
      input.parentElement.closest("[data-key]").focus({ preventScroll: true });
      flush();
    },
  });
}

/** Rename now, if a name is being typed, so that what follows comes after it. */
export const finishTyping = () => document.activeElement?.finish?.();

// A button that is replaced between the press and the release would never be clicked. A menu reports no release.
document.addEventListener("pointerdown", (event) => (isPressing = !event.button && !event.target.closest("select")), true);
for (const type of ["pointerup", "pointercancel", "keydown"]) {
  document.addEventListener(type, () => setTimeout(() => ((isPressing = false), flush())), true);
}
