// The circuit's displays, drawn flat. They follow every report, however slow the 3D picture is.

import {fillSection, make} from './dom';
import type {Machine} from './machine';
import type {Display} from './manifest';

const SVG = 'http://www.w3.org/2000/svg';
// Left, top, width and height: clockwise from the top, and then the middle.
const SEGMENTS = [
    [1, 0, 3, 1],
    [4, 1, 1, 3],
    [4, 5, 1, 3],
    [1, 8, 3, 1],
    [0, 5, 1, 3],
    [0, 1, 1, 3],
    [1, 4, 3, 1],
];
const GAP = 0.06; // around a pixel

function makeShape(tag: string, attributes: Record<string, string|number>): Element {
    const element = document.createElementNS(SVG, tag);
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, `${value}`));
    return element;
}

function makePixels({kind, width, height}: Display): Element[] {
    const boxes = kind === 'digit'
        ? SEGMENTS
        : Array.from({length: width * height}, (_, i) => [i % width, Math.floor(i / width), 1, 1]);
    return boxes.map(([left, top, across, down]) => makeShape('rect', {
                         x: left + GAP,
                         y: top + GAP,
                         width: across - 2 * GAP,
                         height: down - 2 * GAP,
                         rx: kind === 'matrix' ? 0.12 : 0.5 - GAP,
                     }));
}

function makeDisplay(machine: Machine, display: Display): HTMLElement {
    const [width, height] = display.kind === 'digit' ? [5, 9] : [display.width, display.height];
    const drawing = makeShape(
        'svg', {'viewBox': `0 0 ${width} ${height}`, 'role': 'img', 'aria-label': display.name});
    const pixels = makePixels(display), shown = new Uint8Array(pixels.length);
    drawing.append(...pixels);
    machine.watch(({litPixels}) => pixels.forEach((pixel, i) => {
        if (shown[i] !== litPixels[display.firstPixel + i]) {
            shown[i] ^= 1;
            pixel.classList.toggle('lit');
        }
    }));
    const figure = make('figure', display.kind, drawing, make('figcaption', 'name', display.name));
    figure.style.cssText = `--columns: ${width}; --rows: ${height}`;
    return figure;
}

export function installDisplays(machine: Machine): void {
    fillSection('displays',
                machine.manifest.displays.map((display) => makeDisplay(machine, display)));
}
