// What the colours of the picture mean.

import {byId, make} from './dom';

function makeSwatch(className: string, background: string): HTMLElement {
    const element = make('span', className);
    element.style.background = background;
    return element;
}

// Takes the text of picture_legend.
export function showLegend(text: string): void {
    const [title, kind, ...keys] = text.split('\n');
    const colors = keys.map((key) => `#${key.slice(0, 6)}`);
    const names = keys.map((key) => key.slice(6));
    const items = title ? [make('span', '', title)] : [];
    if (kind === 'scale') {
        const scale = makeSwatch('scale', `linear-gradient(to right, ${colors.join()})`);
        items.push(make('span', '', names[0], scale, names[names.length - 1]));
    } else {
        items.push(
            ...names.map((name, i) => make('span', '', makeSwatch('swatch', colors[i]), name)));
    }
    byId('legend').hidden = !keys.length;
    byId('legend').replaceChildren(...items);
}
