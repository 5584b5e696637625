// Each side has the colour of its ball or discs, which may be as dark as the page.

const brightness = (colour) => [0.3, 0.59, 0.11].reduce((sum, share, n) => sum + share * parseInt(colour.substr(1 + 2 * n, 2), 16), 0);

export function useColours(element, colours) {
  colours.forEach((colour, side) => {
    element.style.setProperty(`--side-${side}`, colour);
    element.style.setProperty(`--on-side-${side}`, brightness(colour) > 130 ? "var(--night)" : "#fff");
    element.style.setProperty(`--name-${side}`, brightness(colour) > 130 ? colour : `color-mix(in srgb, ${colour} 45%, #fff)`);
  });
}
