// The ports' names, over the picture.

import {byId, make} from './dom';
import type {Machine} from './machine';
import {listSignals, portsOf} from './manifest';
import {CELL_HEAD} from './messages';

const MOST_LABELS = 160;
const CROWDED = 24; // pixels between the ports of a bus, below which they share a label
// Where a label may stand, the best first: so many pixels from its cell, and at so many radians
// from the direction that leads out of the picture.
const STANDS = [16, 40, 64, 90]
                   .flatMap((reach) => [0, 0.5, -0.5, 1, -1, 1.6, -1.6, Math.PI].map(
                                (turn) => ({reach, turn, cost: reach + 45 * Math.abs(turn)})))
                   .sort((a, b) => a.cost - b.cost);
const CLEARANCE = 5; // pixels around a port that no label covers

interface Label {
    text: string;
    ports: number[];
    element?: HTMLElement; // once it has been shown
    width: number;
    height: number;
}

function overlap(a: DOMRect, b: DOMRect): boolean {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function encloses(outer: DOMRect, inner: DOMRect): boolean {
    return inner.left >= outer.left && inner.top >= outer.top && inner.right <= outer.right &&
        inner.bottom <= outer.bottom;
}

export class Labels {
    private readonly layer = byId('labels');
    private readonly signals: {whole: Label, bits: Label[]}[];
    private shown: Label[] = [];
    private room = new DOMRect();

    constructor(private readonly machine: Machine) {
        const {manifest} = machine;
        const label = (text: string, ports: number[]) => ({text, ports, width: 0, height: 0});
        this.signals = listSignals(manifest, (port) => port.isLabelled)
                           .map((signal) => ({
                                    whole: label(signal.name, portsOf(signal)),
                                    bits: portsOf(signal).map(
                                        (port) => label(manifest.ports[port].name, [port])),
                                }));
        machine.watch(() => this.markFiring());
    }

    // Takes the x and y of each port, or null for no labels. One that finds no room is left out.
    place(places: Float32Array|null): void {
        const before = this.shown;
        this.shown = [];
        if (places) {
            this.room = new DOMRect(0, 0, this.layer.clientWidth, this.layer.clientHeight);
            const chosen = this.choose(places).slice(0, MOST_LABELS);
            const taken = chosen.map((label) => {
                const [x, y] = this.footOf(label, places);
                return new DOMRect(x - CLEARANCE, y - CLEARANCE, 2 * CLEARANCE, 2 * CLEARANCE);
            });
            // The layer lies where the stage does, so their offsets are alike.
            document.querySelectorAll<HTMLElement>('header, #lens')
                .forEach((cover) => taken.push(new DOMRect(cover.offsetLeft, cover.offsetTop,
                                                           cover.offsetWidth, cover.offsetHeight)));
            chosen.forEach((label) => this.placeOne(label, this.footOf(label, places), taken));
        }
        before.filter((label) => !this.shown.includes(label))
            .forEach(({element}) => element?.remove());
        this.markFiring();
    }

    private isInside(places: Float32Array, port: number): boolean {
        const x = places[2 * port], y = places[2 * port + 1];
        return x >= 0 && y >= 0 && x < this.room.width && y < this.room.height;
    }

    private choose(places: Float32Array): Label[] {
        return this.signals.flatMap(({whole, bits}) => {
            const inside = bits.filter(({ports}) => this.isInside(places, ports[0]));
            const extent = (axis: number) => {
                const along = inside.map(({ports}) => places[2 * ports[0] + axis]);
                return Math.max(...along) - Math.min(...along);
            };
            const isCrowded = Math.hypot(extent(0), extent(1)) < CROWDED * (inside.length - 1);
            return inside.length > 1 && isCrowded ? [whole] : inside;
        });
    }

    private footOf(label: Label, places: Float32Array): [number, number] {
        const inside = label.ports.filter((port) => this.isInside(places, port));
        const port = inside[inside.length >> 1];
        return [places[2 * port], places[2 * port + 1]];
    }

    private placeOne(label: Label, [x, y]: [number, number], taken: DOMRect[]): void {
        if (!label.element) {
            label.element =
                this.layer.appendChild(make('div', 'label', make('span', 'name', label.text)));
            label.width = label.element.offsetWidth;
            label.height = label.element.offsetHeight;
        }
        const {element, width, height} = label, {room} = this;
        const outwards = Math.atan2(y - room.height / 2, x - room.width / 2);
        for (const {reach, turn} of STANDS) {
            const across = Math.cos(outwards + turn), down = Math.sin(outwards + turn);
            // The line ends on the label's edge.
            const toMiddle =
                reach + Math.min(width / Math.abs(across), height / Math.abs(down)) / 2;
            const area = new DOMRect(Math.round(x + across * toMiddle - width / 2),
                                     Math.round(y + down * toMiddle - height / 2), width, height);
            if (!encloses(room, area) || taken.some((other) => overlap(area, other))) {
                continue;
            }
            taken.push(area);
            this.shown.push(label);
            element.style.cssText =
                `left: ${area.left}px; top: ${area.top}px; --reach: ${reach}px;` +
                `--x: ${x - area.left}px; --y: ${y - area.top}px; --angle: ${outwards + turn}rad`;
            if (!element.isConnected) {
                this.layer.append(element);
            }
            return;
        }
        element.remove();
    }

    private markFiring(): void {
        const {manifest, status} = this.machine;
        for (const {element, ports} of this.shown) {
            element?.classList.toggle(
                'firing',
                ports.some((port) => status.probeCells[manifest.ports[port].probe] === CELL_HEAD));
        }
    }
}
