// What is remembered of the probes' firings: the latest of each, and the text that they print.

import type {Manifest} from './manifest';

const MOST_TEXT = 1 << 15; // bytes, after which the older half is forgotten

export class Recorder {
    readonly lastFired: Float64Array;
    private printed: number[] = [];
    private decoded: string|null = '';

    constructor(private readonly manifest: Manifest) {
        const probes = new Set(manifest.ports.map((port) => port.probe)).size;
        this.lastFired = new Float64Array(probes).fill(-Infinity);
    }

    copy(): Recorder {
        const copy = new Recorder(this.manifest);
        copy.lastFired.set(this.lastFired);
        copy.printed = this.printed.slice();
        copy.decoded = this.decoded;
        return copy;
    }

    // Takes pairs of a generation and a probe, in order of time. Each new one goes to `lists` too.
    add(pairs: Float64Array, lists?: number[][]): void {
        const {text, ports} = this.manifest;
        const strobe = text ? ports[text.strobe].probe : -1;
        let prints = false;
        for (let i = 0; i < pairs.length; i += 2) {
            const generation = pairs[i], probe = pairs[i + 1];
            if (generation > this.lastFired[probe]) {
                this.lastFired[probe] = generation;
                lists?.[probe].push(generation);
                prints ||= probe === strobe;
            }
            if (prints && pairs[i + 2] !== generation) {
                this.print(generation);
                prints = false;
            }
        }
    }

    // A carriage return is dropped, and other control characters but tab and newline are shown.
    get text(): string {
        this.decoded ??= new TextDecoder()
                             .decode(Uint8Array.from(this.printed), {stream: true})
                             .replace(/\r/g, '')
                             .replace(/[^\P{Cc}\t\n]/gu, '\ufffd');
        return this.decoded;
    }

    private print(generation: number): void {
        let byte = 0;
        for (const port of this.manifest.text?.bus.ports ?? []) {
            const fires =
                port !== null && this.lastFired[this.manifest.ports[port].probe] === generation;
            byte = 2 * byte + Number(fires);
        }
        if (this.printed.push(byte) > MOST_TEXT) {
            this.printed = this.printed.slice(MOST_TEXT / 2);
        }
        this.decoded = null;
    }
}
