// Drawing text for the scene and the headset.
export const FONT = "Inter, system-ui, sans-serif";
export const INK = {
  plain: "#e6eaf2",
  faint: "#8e9ab3",
  accent: "#ffa24c",
  danger: "#ff6b7d",
  panel: "#131a2b",
  raised: "#243049",
};

export type Brush = CanvasRenderingContext2D;

export function makeCanvas(width: number, height: number): Brush {
  // Kept in main memory, from where it goes to a texture without waiting for the GPU.
  const brush = Object.assign(document.createElement("canvas"), { width, height }).getContext(
    "2d",
    { willReadFrequently: true },
  );
  if (!brush) throw new Error("this browser cannot draw on a canvas");
  return brush;
}

/** `text`, cut with an ellipsis if it is wider than `width`. */
export function shortened(brush: Brush, text: string, width: number): string {
  let shown = text.slice(0, 200);
  for (let kept = shown.length, now; kept > 0 && (now = brush.measureText(shown).width) > width;) {
    kept = Math.min(kept - 1, Math.floor((kept * width) / now));
    shown = `${text.slice(0, kept)}…`;
  }
  return shown;
}

export function fillRounded(
  brush: Brush,
  colour: string,
  x: number,
  y: number,
  width: number,
  height: number,
  radius: number,
): void {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.roundRect(x, y, width, height, radius);
  brush.fill();
}
