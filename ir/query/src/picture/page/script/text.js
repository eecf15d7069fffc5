// Measures text, and cuts it to a width. Two texts that differ are never cut to the same.

/** As style.css sets them. */
const FONTS = { name: "600 14px", type: "11.5px", row: "12.5px", label: "12px", landmark: "600 12px" };

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const fontFamily = getComputedStyle(document.body).fontFamily;
ruler.textRendering = "geometricPrecision";
/** @type {Map<string, number>} */
const widths = new Map();

/** @type {(text: string, font: string) => number} */
function widthOf(text, font) {
  const key = `${font}|${text}`;
  if (!widths.has(key)) {
    ruler.font = `${font} ${fontFamily}`;
    widths.set(key, Math.ceil(ruler.measureText(text).width));
  }
  return widths.get(key) ?? 0;
}

/** Takes out of the middle as little as it can. `headShare` is how much of what stays is from the start.
 * @type {(text: string, font: string, room: number, headShare: number) => string} */
function cut(text, font, room, headShare) {
  if (widthOf(text, font) <= room) return text;
  const letters = [...text];
  /** @type {(kept: number) => string} */
  const keeping = (kept) => {
    const head = Math.floor(kept * headShare);
    return `${letters.slice(0, head).join("")}…${letters.slice(letters.length - kept + head).join("")}`;
  };
  let [fits, tooLong] = [0, letters.length];
  while (tooLong - fits > 1) {
    const kept = (fits + tooLong) >> 1;
    if (widthOf(keeping(kept), font) <= room) fits = kept;
    else tooLong = kept;
  }
  return keeping(fits);
}

/** @type {(text: string, font: string, room: number) => string} */
const cutMiddle = (text, font, room) => cut(text, font, room, 0.5);

/** For the name of a type, whose end says the most. It starts after a dot if it can.
 * @type {typeof cutMiddle} */
const cutStart = (text, font, room) => cut(text, font, room, 0).replace(/^…[^.]*\.(?=.)/, "…");

/** For texts that look alike once they are cut: each without most of the words at the start that they all have.
 * @type {(alike: string[]) => string[]} */
function fromDifference(alike) {
  const words = alike.map((text) => text.split(/(?<=[^\p{L}\p{N}])/u));
  const differing = words[0].findIndex((word, at) => words.some((other) => other[at] !== word));
  return words.map((all) => (differing > 1 ? `${all[0]}…${all.slice(differing).join("")}` : all.join("")));
}

/** Gives what to show for each of some texts. Those that would still look alike stay whole, and their box grows.
 * @type {(texts: string[], font: string, room: number, shorten?: typeof cutMiddle) => (text: string) => string} */
function fitted(texts, font, room, shorten = cutMiddle) {
  const attempts = [...grouped(new Set(texts), (text) => shorten(text, font, room))].flatMap(([short, alike]) => {
    const shorts = alike.length > 1 ? fromDifference(alike).map((it) => cut(it, font, room, 0.7)) : [short];
    return alike.map((text, at) => ({ text, short: shorts[at] }));
  });
  const unique = [...grouped(attempts, (it) => it.short).values()].filter((all) => all.length === 1);
  const shown = new Map(unique.map(([{ text, short }]) => [text, short]));
  return (text) => shown.get(text) ?? text;
}
