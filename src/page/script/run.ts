// The worker's circuit: it goes forwards and back in time, and takes presses in step with its
// clock.

import type {Core} from './core';
import type {Manifest} from './manifest';
import {Recorder} from './recorder';

const START = 0;                     // for play_restore
const SHORTEST_GAP = 3;              // no cell can fire more often
const CHECKPOINT_MILLISECONDS = 300; // of work between two
const MOST_CHECKPOINTS = 4;

interface Checkpoint {
    saved: number;
    generation: number;
    recorder: Recorder;
}

function roundUp(number: number, unit: number): number {
    return number + (unit - number % unit) % unit;
}

export class Run {
    recorder: Recorder;
    changes = 0; // counts whatever may have changed the cells
    private checkpoints: Checkpoint[] = [];
    private unsavedWork = 0;
    private readonly pressedAt = new Map<number, number>(); // the latest, by port
    private readonly held = new Set<number>();

    constructor(private readonly core: Core, private readonly manifest: Manifest) {
        this.recorder = new Recorder(manifest);
        core.calls.play_open();
        this.record();
    }

    get generation(): number {
        return this.core.calls.play_generation();
    }

    get waitingPorts(): number[] {
        const now = this.generation;
        return [...this.pressedAt].filter(([, at]) => at > now).map(([port]) => port);
    }

    // It may end before the target. The firings are added to `lists`, by probe.
    advance(target: number, milliseconds: number, lists?: number[][]): void {
        const start = performance.now();
        this.core.calls.play_advance(target, milliseconds / 1000);
        this.record(lists);
        this.unsavedWork += performance.now() - start;
        if (this.unsavedWork > CHECKPOINT_MILLISECONDS) {
            this.addCheckpoint();
        }
    }

    // Goes back to the last checkpoint that is not after the target. Advancing to the target then
    // repeats what happened; the presses after it are forgotten.
    rewind(target: number): void {
        this.discardCheckpoints((checkpoint) => checkpoint.generation > target);
        this.restore(this.checkpoints[this.checkpoints.length - 1], target + 1);
    }

    reset(): void {
        this.discardCheckpoints(() => true);
        this.restore(undefined, this.manifest.first);
    }

    // At once, whatever the clock says.
    pulse(ports: number[]): void {
        ports.forEach((port) => this.core.calls.play_press(port, this.generation, 0));
        this.record();
    }

    // They enter together, at the start of the next cycle in which none of them is pressed yet.
    press(ports: number[], every = 0, since = this.generation): void {
        const {period} = this.manifest;
        const taken = ports.map((port) => this.pressedAt.get(port) ?? -Infinity);
        const free = period < SHORTEST_GAP ? since : Math.max(since, ...taken.map((at) => at + 1));
        const at = roundUp(free, period);
        for (const port of ports) {
            this.pressedAt.set(port, at);
            this.core.calls.play_press(port, at, every);
        }
        this.record();
    }

    hold(ports: number[], since = this.generation): void {
        ports.forEach((port) => this.held.add(port));
        this.press(ports, roundUp(SHORTEST_GAP, this.manifest.period), since);
    }

    release(ports: number[]): void {
        for (const port of ports) {
            this.held.delete(port);
            this.core.calls.play_release(port);
        }
    }

    private record(lists?: number[][]): void {
        this.recorder.add(new Float64Array(this.core.read(this.core.calls.play_take_firings)),
                          lists);
        this.changes++;
    }

    private addCheckpoint(): void {
        if (this.checkpoints.length === MOST_CHECKPOINTS) {
            this.discardCheckpoints((checkpoint) => checkpoint === this.checkpoints[0]);
        }
        const saved = this.core.calls.play_save();
        this.checkpoints.push({saved, generation: this.generation, recorder: this.recorder.copy()});
        this.unsavedWork = 0;
    }

    private discardCheckpoints(goes: (checkpoint: Checkpoint) => boolean): void {
        this.checkpoints.filter(goes).forEach(({saved}) => this.core.calls.play_discard(saved));
        this.checkpoints = this.checkpoints.filter((checkpoint) => !goes(checkpoint));
    }

    private restore(checkpoint: Checkpoint|undefined, forgetFrom: number): void {
        this.core.calls.play_restore(checkpoint?.saved ?? START, forgetFrom);
        this.recorder = checkpoint?.recorder.copy() ?? new Recorder(this.manifest);
        this.unsavedWork = 0;
        this.pressedAt.clear();
        this.hold([...this.held], forgetFrom);
    }
}
