// The small form that opens at a click: what to take from the element, and the field's name.

import { byId, colourOf, make, namesIn, squeezed, titleOf } from "./dom.js";

const [form, name, within, value, keep] = ["picker", "name", "within", "value", "keep-suggested"].map(byId);
const MARGIN = 10;
const KEYS = { KeyW: "wider", KeyN: "mark-next", KeyU: "under", KeyH: "hide", KeyI: "nest", KeyA: "open-link" };

export class Picker {
  /** `onEdit(action, arguments)` changes the labels, and `onWider(node)` asks for another element. */
  constructor({ onEdit, onWider, onAddPage }) {
    this.onEdit = onEdit;
    form.onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    form.onkeydown = (event) => this.onKey(event);
    value.onbeforeinput = (event) => event.preventDefault(); // With `readonly`, keys could not select a part.
    name.oninput = within.oninput = () => (this.isNameTyped = true);
    for (const type of ["select", "keyup", "mouseup"]) value.addEventListener(type, () => this.showPart());
    const closing = (action) => () => (action(), this.close());
    byId("cancel").onclick = () => this.close();
    byId("wider").onclick = () => onWider(this.offer.wider);
    byId("under").onclick = () => this.view.pickUnder();
    byId("nest").onclick = () => (this.showWithin(true), within.focus());
    byId("hide").onclick = closing(() => this.view.hide(this.node));
    byId("mark-next").onclick = closing(() => onEdit("set_next_page", { link: this.offer.button || this.link.value }));
    byId("mark-search").onclick = closing(() => onEdit("set_search", { box: this.offer.search_box }));
    keep.onchange = () => (this.isKeepChosen = true);
    byId("open-link").onclick = closing(() => onAddPage(this.link.value));
  }

  get isOpen() {
    return !form.hidden;
  }

  /** Open before the server has said what `node` offers, so that a name typed at once is not lost. */
  expect(node, view, { fields, suggestion }) {
    if (!this.isOpen) {
      Object.assign(this, { isNameTyped: false, isKeepChosen: Boolean(suggestion?.is_touched) });
      name.value = within.value = "";
      keep.checked = true;
    }
    const click = { isSubmitted: false };
    Object.assign(this, { node, view, click, offer: null, choice: null, isSuggesting: Boolean(suggestion) });
    const chip = (field) =>
      make("button", { type: "button", className: "chip", colour: colourOf(fields, field.name), onclick: () => (this.fillIn(field.name), this.submit()) }, titleOf(field.name));
    const holders = fields.filter(({ kind }) => kind === "records");
    byId("known").replaceChildren(...fields.filter((field) => !holders.includes(field)).map(chip));
    byId("holders").replaceChildren(...holders.map((field) => new Option(titleOf(field.name))));
    byId("choices").replaceChildren();
    value.value = byId("value-note").textContent = "";
    keep.parentElement.hidden = !suggestion;
    for (const id of ["wider", "mark-next", "mark-search", "open-link"]) byId(id).hidden = true;
    byId("under").hidden = !view.under.length;
    this.showWithin(Boolean(within.value));
    form.hidden = false;
    this.place();
    name.focus();
    if (!this.isNameTyped) name.select();
    return click;
  }

  /** The server's answer to `click`. Returns the details of the edit, if the user has pressed Enter already. */
  answer(click, offer) {
    // Any other click starts another table.
    const keeps = (wish) => wish && (this.isKeepChosen || offer.adds_a_column);
    if (click.isSubmitted) return this.details(likeliest(offer), { ...click.typed, keep_suggested: keeps(click.typed.keep_suggested) });
    if (click !== this.click || !this.isOpen) return null;
    Object.assign(this, { offer, link: offer.choices.find((choice) => choice.kind === "link") });
    const tab = (choice) =>
      make("button", { type: "button", role: "radio", title: choice.value, onclick: () => this.choose(choice) }, choice.title);
    byId("choices").replaceChildren(...offer.choices.map(tab));
    byId("wider").hidden = offer.wider === null;
    byId("mark-next").hidden = !this.link && !offer.button;
    byId("mark-search").hidden = !offer.search_box;
    keep.checked = keeps(keep.checked);
    byId("open-link").hidden = !/^https?:/i.test(this.link?.value);
    this.choose(likeliest(offer));
    this.place();
    return null;
  }

  close() {
    if (!this.isOpen) return;
    form.hidden = true;
    this.view.overlay.choose({});
    this.view.frame.focus();
  }

  /** Add the value now if it has a name, so that what follows comes after it. */
  finishTyping() {
    if (this.isOpen && (name.value.trim() || !this.offer)) this.submit();
  }

  submit() {
    const typed = { field: name.value.trim(), within: within.value, keep_suggested: this.isSuggesting && keep.checked };
    if (!this.offer) Object.assign(this.click, { isSubmitted: true, typed });
    else if (typed.field) this.onEdit("pick", this.details({ ...this.choice, ...this.part() }, typed));
    else return name.focus();
    this.close();
  }

  details({ value, node, attribute, start, kind, field }, typed) {
    if (!typed.field && !field) return null;
    return { value, node, attribute, start, kind, ...typed, ...(typed.field ? {} : named(field)) };
  }

  fillIn(field) {
    const parts = named(field);
    [name.value, within.value] = [parts.field, parts.within];
    this.showWithin(Boolean(parts.within));
  }

  showWithin(isShown) {
    within.parentElement.hidden = !isShown;
    byId("nest").hidden = isShown;
  }

  choose(choice) {
    this.choice = choice;
    [...byId("choices").children].forEach((tab, index) => (tab.ariaChecked = this.offer.choices[index] === choice));
    value.value = choice.value;
    value.setSelectionRange(0, 0);
    this.showPart();
    if (this.isNameTyped && document.activeElement === within) return;
    name.focus();
    if (this.isNameTyped) return;
    this.fillIn(choice.field ?? "");
    name.select();
  }

  /** The part of the choice that is selected in the box, or all of it. */
  part() {
    const { selectionStart: from, selectionEnd: to, value: whole } = value;
    const text = this.choice.note ? "" : whole.slice(from, to).trim();
    const start = this.choice.start + (text ? [...squeezed(whole.slice(0, from))].length : 0);
    return { value: text || this.choice.value, start };
  }

  showPart() {
    if (!this.isOpen || !this.choice) return;
    const part = this.part();
    const advice = this.choice.note || "To take only a part, select it above.";
    byId("value-note").textContent = part.value === this.choice.value ? advice : `Taking “${part.value}”`;
    this.view.overlay.choose({ node: this.choice.node, ...part });
  }

  place() {
    if (!this.isOpen) return;
    const box = this.view.boxOf(this.choice?.node ?? this.node);
    const { offsetWidth: width, offsetHeight: height } = form;
    const fitsBelow = box.bottom + height + 2 * MARGIN < innerHeight;
    const top = fitsBelow ? box.bottom + MARGIN : box.top - height - MARGIN;
    const bounded = (wanted, room) => `${Math.max(MARGIN, Math.min(wanted, room - MARGIN))}px`;
    form.style.top = bounded(top, innerHeight - height);
    form.style.left = bounded(box.left, innerWidth - width);
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const button = event.altKey && byId(KEYS[event.code]);
    if (step && this.offer && ![value, within].includes(event.target)) {
      const { choices } = this.offer;
      this.choose(choices.at((choices.indexOf(this.choice) + step) % choices.length));
    } else if (event.key === "Enter" && event.target === value) {
      this.submit();
    } else if (button && !button.hidden) {
      button.click();
    } else {
      return;
    }
    event.preventDefault();
  }
}

const named = (field) => ({ field: namesIn(field).at(-1), within: namesIn(field).slice(0, -1).join(" › ") });

/** What a field took from look-alikes comes first. A second click on a labelled value asks for its link. */
function likeliest({ choices }) {
  const [first] = choices;
  const another = first.taken && choices.find(({ taken, kind }) => !taken && !["text", "boolean"].includes(kind));
  return choices.find(({ field }) => field) || another || first;
}
