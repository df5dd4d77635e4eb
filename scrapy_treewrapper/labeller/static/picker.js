// The small form that opens at a click: what to take from the element, and the field's name.

import { byId, colourOf, make } from "./dom.js";

const [form, name, value] = ["picker", "name", "value"].map(byId);
const MARGIN = 10;

export class Picker {
  /** `onEdit(action, arguments)` changes the labels, and `onWider(node)` asks for another element. */
  constructor({ onEdit, onWider }) {
    const finish = (action, details) => {
      onEdit(action, details);
      this.close();
    };
    this.add = (field) => finish("pick", { field, value: this.value(), node: this.choice.node });
    form.onsubmit = (event) => {
      event.preventDefault();
      if (name.value.trim()) this.add(name.value);
    };
    form.onkeydown = (event) => this.onKey(event);
    value.onbeforeinput = (event) => event.preventDefault(); // With `readonly`, keys could not select a part.
    name.oninput = () => (this.isNameTyped = true);
    for (const type of ["select", "keyup", "mouseup"]) value.addEventListener(type, () => this.showPart());
    byId("cancel").onclick = () => this.close();
    byId("wider").onclick = () => onWider(this.offer.wider);
    byId("mark-next").onclick = () => finish("set_next_page", { link: this.link.value });
  }

  get isOpen() {
    return !form.hidden;
  }

  open(offer, view, fields) {
    this.isNameTyped &&= this.isOpen;
    Object.assign(this, { offer, view, link: offer.choices.find((choice) => choice.kind === "link") });
    const tab = (choice) =>
      make("button", { type: "button", role: "radio", title: choice.value, onclick: () => this.choose(choice) }, choice.title);
    const chip = (field) =>
      make("button", { type: "button", className: "chip", colour: colourOf(fields, field.name), onclick: () => this.add(field.name) }, field.name);
    byId("choices").replaceChildren(...offer.choices.map(tab));
    byId("known").replaceChildren(...fields.map(chip));
    byId("wider").hidden = offer.wider === null;
    byId("mark-next").hidden = !this.link;
    form.hidden = false;
    const [first] = offer.choices; // A second click on a labelled value asks for its link or an attribute.
    this.choose((first.taken && offer.choices.find(({ taken, kind }) => !taken && kind !== "text")) || first);
    this.place();
  }

  close() {
    if (!this.isOpen) return;
    form.hidden = true;
    this.view.overlay.choose(null);
    this.view.frame.focus();
  }

  choose(choice) {
    this.choice = choice;
    [...byId("choices").children].forEach((tab, index) => (tab.ariaChecked = this.offer.choices[index] === choice));
    value.value = choice.value;
    value.setSelectionRange(0, 0);
    if (!this.isNameTyped) name.value = choice.field ?? "";
    this.showPart();
    name.focus();
    if (!this.isNameTyped) name.select();
  }

  value() {
    return value.value.slice(value.selectionStart, value.selectionEnd).trim() || this.choice.value;
  }

  showPart() {
    if (!this.isOpen) return;
    const isWhole = this.value() === this.choice.value;
    byId("value-note").textContent = isWhole ? "To take only a part, select it above." : `Taking “${this.value()}”`;
    this.view.overlay.choose(this.choice.node, this.value());
  }

  place() {
    if (!this.isOpen) return;
    const box = this.view.boxOf(this.choice.node);
    const { offsetWidth: width, offsetHeight: height } = form;
    const fitsBelow = box.bottom + height + 2 * MARGIN < innerHeight;
    const top = fitsBelow ? box.bottom + MARGIN : box.top - height - MARGIN;
    const within = (wanted, room) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
    form.style.top = within(top, innerHeight - height);
    form.style.left = within(box.left, innerWidth - width);
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const button = event.altKey && { KeyW: byId("wider"), KeyN: byId("mark-next") }[event.code];
    if (step && event.target !== value) {
      const { choices } = this.offer;
      this.choose(choices.at((choices.indexOf(this.choice) + step) % choices.length));
    } else if (event.key === "Enter" && event.target === value) {
      name.value.trim() ? form.requestSubmit() : name.focus();
    } else if (button && !button.hidden) {
      button.click();
    } else {
      return;
    }
    event.preventDefault();
  }
}
