/** @type {Map<string, string>} */
const pictures = new Map();

/**
 * An image URL for SVG shapes on a canvas of 100 × 140. Each picture is drawn once.
 * @param {string} name @param {() => string} draw
 */
export function picture(name, draw) {
  if (!pictures.has(name)) {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140" text-anchor="middle">${draw()}</svg>`;
    pictures.set(name, `data:image/svg+xml,${encodeURIComponent(svg)}`);
  }
  return pictures.get(name);
}
