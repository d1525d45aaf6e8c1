// What the program has told the page about its circuit; see ../manifest.c.

export interface Port {
    name: string;
    probe: number; // ports on one cell share it
    isInput: boolean;
    isOutput: boolean;
    isLabelled: boolean;
}

// A bus, or a port by itself. The most significant bit comes first, and null is one with no port.
export interface Signal {
    name: string;
    ports: (number|null)[];
}

export interface Display {
    name: string;
    kind: 'lamp'|'digit'|'matrix';
    width: number;
    height: number;
    firstPixel: number;
}

// Times are in generations.
export interface Manifest {
    title: string;
    caption: string|null;
    report: string|null;
    cells: number;
    first: number;
    last: number|null;
    failure: number|null;
    period: number;     // inputs enter at its multiples
    isClocked: boolean; // and that is a clock's cycle
    speed: number|null; // in a second; null is as fast as it can
    ports: Port[];
    buses: Signal[];
    text: {bus: Signal, strobe: number}|null;
    displays: Display[];
    keys: {key: string, port: number}[];
}

export function portsOf(signal: Signal): number[] {
    return signal.ports.filter((port): port is number => port !== null);
}

// The ports that pass the test, in their order. A bus stands for its ports if they all pass.
export function listSignals(manifest: Manifest, passes: (port: Port) => boolean): Signal[] {
    const busOf = new Map<number, Signal>();
    for (const bus of manifest.buses) {
        if (portsOf(bus).every((port) => passes(manifest.ports[port]))) {
            portsOf(bus).forEach((port) => busOf.set(port, bus));
        }
    }
    const signals = new Set<Signal>();
    manifest.ports.forEach((port, index) => {
        if (passes(port)) {
            signals.add(busOf.get(index) ?? {name: port.name, ports: [index]});
        }
    });
    return [...signals];
}

// The ports that are pulsed to give a signal a value: 6, 0x6, 0b110 or 'H'.
export function portsForValue(signal: Signal, text: string): number[] {
    const character = /^'([ -~])'$/.exec(text.trim());
    const digits = text.trim().replace(/_/g, '');
    if (!character && !/^(\d+|0x[\da-f]+|0b[01]+)$/i.test(digits)) {
        throw new RangeError(`${signal.name}: '${text}' is not a number, such as 6, 0x6 or 0b110`);
    }
    const bits = BigInt(character ? character[1].charCodeAt(0) : digits).toString(2);
    const width = signal.ports.length;
    if (bits.length > width) {
        throw new RangeError(`${signal.name}: ${text} does not fit in ${width} bits`);
    }
    const padded = bits.padStart(width, '0');
    const ports = signal.ports.filter((_, place) => padded[place] === '1');
    if (ports.includes(null)) {
        throw new RangeError(`${signal.name}: ${text} has a 1 for which there is no port`);
    }
    return ports as number[];
}
