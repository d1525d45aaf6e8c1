// The picture with its camera, its cut, its legend and the controls for them.

import {Core} from './core';
import {byId, setText, showNotice} from './dom';
import {Camera, installGestures} from './gestures';
import {bindKeys} from './keyboard';
import {Labels} from './labels';
import {showLegend} from './legend';
import type {Machine} from './machine';
import {messageOf} from './messages';
import {Picture} from './picture';
import {enableFloatTargets, glImports, openContext} from './webgl';

const DEGREES_A_KEY = 10;
const ZOOM_A_KEY = 1.25;
const FAST_CUTS = 20; // that go all the way through

function showWithoutPicture(reason: string): void {
    document.body.classList.add('no-picture');
    showNotice(`${reason} The circuit still runs, and its controls and outputs work.`);
}

function showFailure(error: unknown): void {
    showWithoutPicture(`The picture cannot be drawn: ${messageOf(error)}.`);
}

class View implements Camera {
    private readonly picture: Picture;
    private readonly labels: Labels;
    private readonly axis = byId<HTMLSelectElement>('cut-axis');
    private readonly cut = byId<HTMLInputElement>('cut');
    private readonly colors = byId<HTMLSelectElement>('colors');
    private readonly switches =
        ['show-labels', 'show-scenery', 'perspective'].map((id) => byId<HTMLInputElement>(id));
    private isAsWritten = true; // so a new size of the window frames it anew
    private legend = '';

    constructor(private readonly gl: WebGL2RenderingContext, private readonly core: Core,
                machine: Machine, onSettled: () => void) {
        core.calls.picture_open();
        this.labels = new Labels(machine);
        this.picture = new Picture(gl, core, machine, {
            onShown: () => {
                this.annotate();
                onSettled();
            },
            onFailure: (error) => {
                showFailure(error);
                onSettled();
            },
        });
        gl.canvas.addEventListener('webglcontextlost', onSettled);
        this.offerColors();
        this.reset();
        this.installControls();
        this.installKeys();
        installGestures(gl.canvas, this);
        this.watchCanvas();
    }

    orbit(azimuth: number, elevation: number): void {
        this.core.calls.shot_orbit(azimuth, elevation);
        this.moved();
    }

    pan(x: number, y: number): void {
        this.core.calls.shot_pan(x, y);
        this.moved();
    }

    zoom(factor: number, x = this.size[0] / 2, y = this.size[1] / 2): void {
        this.core.calls.shot_zoom(factor, x, y);
        this.moved();
    }

    private get size(): [number, number] {
        return [Math.max(this.gl.canvas.clientWidth, 1), Math.max(this.gl.canvas.clientHeight, 1)];
    }

    private get style(): Uint8Array {
        return new Uint8Array(this.core.read(this.core.calls.shot_style));
    }

    private moved(): void {
        this.isAsWritten = false;
        this.picture.move();
    }

    private reset(): void {
        this.core.calls.shot_reset(...this.size);
        this.switches.forEach((input, i) => input.checked = Boolean(this.style[i]));
        this.showCut();
        this.isAsWritten = true;
        this.picture.refresh();
    }

    private fit(): void {
        this.core.calls.shot_fit();
        this.moved();
    }

    // Activity and modules need what only a page that was written for them has.
    private offerColors(): void {
        const [, , , colorBy, hasScenery] = this.style;
        for (const option of Array.from(this.colors.options)) {
            if ('onlyIfWritten' in option.dataset && Number(option.value) !== colorBy) {
                option.remove();
            }
        }
        this.colors.value = String(colorBy);
        byId('scenery-switch').hidden = !hasScenery;
        this.setStyle();
    }

    private setStyle(): void {
        const [labels, scenery, perspective] = this.switches.map((input) => input.checked);
        this.core.calls.shot_set_style(labels, scenery, perspective, Number(this.colors.value));
        this.isAsWritten = false;
        this.picture.refresh();
    }

    private showCut(): void {
        const layers = new Int32Array(this.core.read(this.core.calls.shot_layers));
        [this.cut.min, this.cut.max, this.cut.value] =
            Array.from(layers.subarray(3 * this.axis.selectedIndex), String);
        setText(byId('cut-value'), this.cut.value === this.cut.max ? 'all' : `≤ ${this.cut.value}`);
    }

    private setCut(): void {
        this.core.calls.shot_cut(this.axis.selectedIndex, this.cut.valueAsNumber);
        this.showCut();
        this.moved();
    }

    private moveCut(direction: number, isFast: boolean): void {
        const layers = Number(this.cut.max) - Number(this.cut.min) + 1;
        this.cut.valueAsNumber += direction * (isFast ? Math.ceil(layers / FAST_CUTS) : 1);
        this.setCut();
    }

    private uncut(): void {
        this.core.calls.shot_uncut();
        this.showCut();
        this.moved();
    }

    private annotate(): void {
        const {core, core: {calls}} = this;
        this.labels.place(
            this.switches[0].checked ? new Float32Array(core.read(calls.shot_port_places)) : null);
        const legend = new TextDecoder().decode(core.read(calls.picture_legend));
        if (legend !== this.legend) {
            showLegend(legend);
        }
        this.legend = legend;
    }

    private installControls(): void {
        for (const input of [...this.switches, this.colors]) {
            input.addEventListener('change', () => this.setStyle());
        }
        this.axis.addEventListener('change', () => this.showCut());
        this.cut.addEventListener('input', () => this.setCut());
        byId('zoom-in').addEventListener('click', () => this.zoom(ZOOM_A_KEY));
        byId('zoom-out').addEventListener('click', () => this.zoom(1 / ZOOM_A_KEY));
        byId('fit').addEventListener('click', () => this.fit());
        byId('home').addEventListener('click', () => this.reset());
    }

    private installKeys(): void {
        const chooseAxis = (axis: number) => () => {
            this.axis.selectedIndex = axis;
            this.showCut();
        };
        bindKeys({
            'left': () => this.orbit(-DEGREES_A_KEY, 0),
            'right': () => this.orbit(DEGREES_A_KEY, 0),
            'up': () => this.orbit(0, DEGREES_A_KEY),
            'down': () => this.orbit(0, -DEGREES_A_KEY),
            'pageup': () => this.zoom(ZOOM_A_KEY),
            'pagedown': () => this.zoom(1 / ZOOM_A_KEY),
            'f': () => this.fit(),
            'home': () => this.reset(),
            '[': () => this.moveCut(-1, false),
            ']': () => this.moveCut(1, false),
            '{': () => this.moveCut(-1, true),
            '}': () => this.moveCut(1, true),
            'x': chooseAxis(0),
            'y': chooseAxis(1),
            'z': chooseAxis(2),
            'c': () => this.uncut(),
            'l': () => this.switches[0].click(),
            'g': () => this.switches[1].click(),
            'o': () => this.switches[2].click(),
            'k': () => {
                this.colors.selectedIndex = (this.colors.selectedIndex + 1) % this.colors.length;
                this.setStyle();
            },
        });
    }

    private watchCanvas(): void {
        const {canvas} = this.gl;
        let size = this.size.join();
        new ResizeObserver(() => {
            if (size === this.size.join()) {
                return;
            }
            size = this.size.join();
            if (this.isAsWritten) {
                this.reset();
            } else {
                this.core.calls.shot_resize(...this.size);
                this.picture.move();
            }
        }).observe(canvas);
        canvas.addEventListener('webglcontextlost', (event) => {
            event.preventDefault();
            showNotice('The browser has taken the graphics away for now.');
        });
        canvas.addEventListener('webglcontextrestored', () => {
            enableFloatTargets(this.gl);
            this.core.calls.picture_open();
            this.picture.refresh();
            showNotice(null);
        });
    }
}

// Unpacks the circuit while the worker does, and is done when the first picture shows. A page
// whose picture fails is of use all the same, so this only says why.
export async function openView(code: ArrayBuffer, circuit: ArrayBuffer,
                               opening: Promise<Machine>): Promise<void> {
    const gl = openContext(byId<HTMLCanvasElement>('picture'));
    if (!gl) {
        showWithoutPicture('This browser offers no WebGL 2, so there is no 3D picture.');
        return;
    }
    try {
        const core = new Core();
        await core.open(code, circuit, glImports(gl, core));
        const machine = await opening.catch(() => null);
        if (machine) {
            showNotice(null);
            await new Promise<void>((resolve) => new View(gl, core, machine, resolve));
        }
    } catch (error) {
        showFailure(error);
    }
}
