// The outputs, as lamps, numbers and text.
//
// With a clock, an output shows what it carried in the last cycle. Without one an answer would be
// gone in an instant, so it stays until the next input enters.

import {byId, fillSection, formatCount, make, setText} from './dom';
import type {Machine} from './machine';
import {listSignals, Manifest, portsOf, Signal} from './manifest';
import type {Status} from './messages';

interface Reading {
    value: bigint;
    at: number; // its latest firing; -Infinity if there is none to tell of
}

function latestFiring(manifest: Manifest, status: Status, ports: number[]): number {
    return Math.max(...ports.map((port) => status.lastFired[manifest.ports[port].probe]));
}

// `asked` is when the latest input entered.
function read(manifest: Manifest, status: Status, signal: Signal, asked: number): Reading {
    const latest = latestFiring(manifest, status, portsOf(signal));
    const at = manifest.isClocked || latest >= asked ? latest : -Infinity;
    const since = (manifest.isClocked ? status.generation : latest) - manifest.period + 1;
    let value = 0n;
    for (const port of signal.ports) {
        const fired = port === null ? -Infinity : status.lastFired[manifest.ports[port].probe];
        value = value << 1n | BigInt(at > -Infinity && fired >= since);
    }
    return {value, at};
}

function installText(machine: Machine): void {
    const terminal = byId('text-list');
    byId('text').hidden = !machine.manifest.text;
    let shown = '';
    machine.watch(({text}) => {
        if (text === shown) {
            return;
        }
        const follows = terminal.scrollTop + terminal.clientHeight >= terminal.scrollHeight - 4;
        terminal.textContent = shown = text;
        if (follows) {
            terminal.scrollTop = terminal.scrollHeight;
        }
    });
}

export function installOutputs(machine: Machine): void {
    const {manifest} = machine;
    const inputs = listSignals(manifest, (port) => port.isInput && !port.isOutput).flatMap(portsOf);
    const rows = listSignals(manifest, (port) => port.isOutput).map((signal) => {
        const value = make('output', signal.ports.length > 1 ? 'number' : 'lamp'),
              time = make('small', '');
        value.name = signal.name;
        value.setAttribute('aria-live', 'off');
        return {
            signal,
            value,
            time,
            row: make('label', 'reading', make('span', 'name', signal.name), time, value)
        };
    });
    fillSection('outputs', rows.map(({row}) => row));
    machine.watch((status) => {
        const asked = latestFiring(manifest, status, inputs);
        for (const {signal, value, time} of rows) {
            const reading = read(manifest, status, signal, asked);
            setText(value, String(reading.value));
            value.classList.toggle('lit', reading.value > 0n);
            setText(time,
                    manifest.isClocked || reading.at === -Infinity
                        ? ''
                        : `at ${formatCount(reading.at)}`);
        }
    });
    installText(machine);
}
