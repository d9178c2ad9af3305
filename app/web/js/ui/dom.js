// Screens describe the page with `h`, and `render` changes only what differs, so focus and animations survive.
// A string child is always a text node: nothing here parses HTML.

/** @typedef {Record<string, unknown>} Props */
/** @typedef {Tag | string | number | false | null | undefined | { [index: number]: Content, length: number }} Content */

export class Tag {
  /** @param {string} selector @param {Props} props @param {unknown[]} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/**
 * `h("button.primary", { onclick }, "Play")`. Props are attributes, except for `on…`, `value`, `style` and `key`.
 * @param {string} selector A tag name, and any classes.
 * @param {Props | Content} [first]
 * @param {Content[]} rest
 */
export function h(selector, first, ...rest) {
  const isProps = first?.constructor === Object;
  return isProps ? new Tag(selector, /** @type {Props} */ (first), rest) : new Tag(selector, {}, [first, ...rest]);
}

/** @type {WeakMap<Node, { key: string, props: Props }>} */
const drawn = new WeakMap();

/** @param {Element} parent @param {unknown[]} content */
export function render(parent, content) {
  const wanted = keyed(content);
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  [...wanted].forEach(([key, child], index) => {
    const node = kept.get(key) ?? create(child);
    if (child instanceof Tag) {
      render(node, child.children);
      update(node, drawn.get(node)?.props ?? {}, child.props);
    } else if (node.data !== child) node.data = child;
    drawn.set(node, { key, props: child instanceof Tag ? child.props : {} });
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** A child is known by its selector and `key`, and among equals by its order. @param {unknown[]} content */
function keyed(content) {
  /** @type {Map<string, Tag | string>} */
  const children = new Map();
  const counts = new Map();
  for (const child of content.flat(Infinity)) {
    if (child === false || child === null || child === undefined) continue;
    const name = child instanceof Tag ? `${child.selector} ${child.props.key}` : "text";
    counts.set(name, (counts.get(name) ?? 0) + 1);
    children.set(`${name} ${counts.get(name)}`, child instanceof Tag ? child : String(child));
  }
  return children;
}

/** @param {Tag | string} child */
function create(child) {
  if (typeof child === "string") return new Text(child);
  const [name, ...classes] = child.selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  return element;
}

/** @param {HTMLElement} element @param {Props} before @param {Props} after */
function update(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (name === "key" || value === before[name]) continue;
    // A handler's result is dropped, or a `false` would cancel the event.
    if (typeof value === "function") Reflect.set(element, name, (/** @type {Event} */ event) => void value(event));
    else if (/^(on|value$|style$)/.test(name)) {
      // Writing an input's own text back would break off a word being typed in an IME.
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? "");
    } else if (value === null || value === undefined) element.removeAttribute(name);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
}

let draw = () => {};
let due = false;

/** @param {Element} root @param {() => Content} view */
export function mount(root, view) {
  draw = () => render(root, [view()]);
  redraw();
}

/** Call it after changing anything that a view reads. Calls made together draw once. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}
