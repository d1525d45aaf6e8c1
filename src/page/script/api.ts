// `window.wwsim`, for scripts. It follows the Python module.

import type {Machine} from './machine';
import {Manifest, portsForValue} from './manifest';

// A port's name, "BUS=VALUE", or values by the names of buses.
type Pulse = string|Record<string, number|bigint>;

function findPorts(manifest: Manifest, name: string, value?: string): number[] {
    const port = manifest.ports.findIndex((candidate) => candidate.name === name);
    const bus = manifest.buses.find((candidate) => candidate.name === name);
    const assignment = /^(.*)=('.'|[^=]*)$/s.exec(name);
    if (port >= 0) {
        return portsForValue({name, ports: [port]}, value ?? '1');
    }
    if (bus && value !== undefined) {
        return portsForValue(bus, value);
    }
    if (assignment && value === undefined) {
        return findPorts(manifest, assignment[1], assignment[2]);
    }
    throw new RangeError(bus ? `'${name}' is a bus, and needs a value, as in ${name}=1`
                             : `there is no port '${name}'`);
}

export class Api {
    readonly ready: Promise<void>;
    private opened: Machine|null = null;

    constructor(opening: Promise<Machine>) {
        this.ready = opening.then((machine) => {
            this.opened = machine;
        });
    }

    get generation(): number {
        return this.machine.status.generation;
    }

    get heads(): number {
        return this.machine.status.heads;
    }

    get ports(): string[] {
        return this.machine.manifest.ports.map((port) => port.name);
    }

    // Makes ports heads now, whatever the clock says. If one is wrong, none is pulsed.
    pulse(...pulses: Pulse[]): void {
        const {manifest} = this.machine;
        this.machine.pulse(
            pulses.flatMap((pulse) => typeof pulse === 'string'
                               ? findPorts(manifest, pulse)
                               : Object.entries(pulse).flatMap(
                                     ([name, value]) => findPorts(manifest, name, `${value}`))));
    }

    // Pauses, advances, and returns the generations at which each port was a head.
    async step(generations = 1): Promise<Record<string, number[]>> {
        if (!Number.isSafeInteger(generations) || generations < 0) {
            throw new RangeError(`${generations} is not a number of generations`);
        }
        const firings = await this.machine.request({kind: 'step', generations}) as number[][];
        return Object.fromEntries(
            this.machine.manifest.ports.map((port) => [port.name, firings[port.probe].slice()]));
    }

    // Four numbers for each cell of wire: x, y, z, and 1 for a head, 2 for a tail or 3.
    async cells(): Promise<Int32Array> {
        return new Int32Array(await this.machine.request({kind: 'cells'}) as ArrayBuffer);
    }

    async reset(): Promise<void> {
        await this.machine.request({kind: 'reset'});
    }

    private get machine(): Machine {
        if (!this.opened) {
            throw new Error('the circuit has not been loaded yet; await wwsim.ready');
        }
        return this.opened;
    }
}
