// The worker's loop. It works in short slices, so that a command never waits long, and reports as
// often as the eye can use, or as it can afford.

import type {Core} from './core';
import type {Manifest} from './manifest';
import type {Answer, Command, Notice, Request, Status} from './messages';
import {Pacer} from './pacer';
import {Run} from './run';
import {Snapshots} from './snapshots';
import {Throttle} from './throttle';

const SLICE_MILLISECONDS = 8;
const SHARE_FOR_STATUS = 0.2; // of the time
const MOST_FIRINGS = 10 * 1000 * 1000;

// A run to a generation, as fast as it can. A script's has the firings so far, by probe.
interface Seek {
    target: number;
    firings?: number[][];
}

export class Session {
    private readonly run: Run;
    private speed = 1;
    private pacer: Pacer|null = null; // while it plays
    private seek: Seek|null = null;
    private readonly requests: Request[] = [];
    private returned: number[] = []; // by probe: the latest firing that a script has been given

    private hasNews = true;
    private reportedChanges = -1;
    private readonly statuses = new Throttle(SHARE_FOR_STATUS);
    private readonly snapshots: Snapshots;

    constructor(private readonly core: Core, private readonly manifest: Manifest,
                private readonly notify: (notice: Notice) => void) {
        this.run = new Run(core, manifest);
        this.snapshots = new Snapshots(core, this.run);
    }

    obey(command: Command): void {
        this.hasNews ||= command.kind !== 'picture';
        switch (command.kind) {
        case 'request':
            this.requests.push(command.request);
            break;
        case 'play':
            this.stop();
            this.play();
            break;
        case 'pause':
            this.stop();
            break;
        case 'toggle':
            this.obey({kind: this.pacer || this.seek ? 'pause' : 'play'});
            break;
        case 'reset':
            this.stop();
            this.reset();
            break;
        case 'speed':
            this.speed = command.speed;
            if (this.pacer) {
                this.play();
            }
            break;
        case 'seek':
            this.goTo(command.generation);
            break;
        case 'move':
            this.goTo((this.seek && !this.seek.firings ? this.seek.target : this.run.generation) +
                      command.generations);
            break;
        case 'press':
        case 'hold':
        case 'release':
            this.pressWhileStepping(() => this.run[command.kind](command.ports));
            break;
        case 'picture':
            this.snapshots.isWanted = true;
            break;
        }
    }

    // Does one slice. Returns the milliseconds until the next, or null if there is nothing to do.
    work(): number|null {
        while (!this.seek && this.requests.length) {
            this.serve(this.requests.shift() as Request);
        }
        const isBehind = this.seek ? this.continueSeek(this.seek) : this.continuePlay();
        this.report();
        if (isBehind || this.requests.length) {
            return 0;
        }
        return this.pacer ? SLICE_MILLISECONDS / 2 : null;
    }

    // A script's step must also list a pulse that a hand gives while it runs.
    private pressWhileStepping(press: () => void): void {
        press();
        this.seek?.firings?.forEach((list, probe) => {
            const latest = this.run.recorder.lastFired[probe];
            if (latest === this.run.generation && latest !== list[list.length - 1] &&
                latest !== this.returned[probe]) {
                list.push(latest);
            }
        });
    }

    private play(): void {
        const {calls} = this.core;
        this.pacer = new Pacer(this.speed, this.run.generation, calls.play_frame_period(),
                               calls.play_frame_offset());
    }

    private stop(): void {
        const wasStepping = this.seek?.firings;
        this.pacer = this.seek = null;
        if (wasStepping) {
            this.refuse('the step was interrupted by the controls');
        }
    }

    private reset(): void {
        this.run.reset();
        this.returned = [];
    }

    private goTo(generation: number): void {
        this.stop();
        const target = Math.max(generation, this.manifest.first);
        if (target < this.run.generation) {
            this.run.rewind(target);
            this.returned = [];
        }
        this.seek = {target};
    }

    private serve(request: Request): void {
        if (request.kind === 'step') {
            this.beginStep(request.generations);
            return;
        }
        if (request.kind === 'pulse') {
            this.run.pulse(request.ports);
        } else if (request.kind === 'reset') {
            this.stop();
            this.reset();
        }
        this.answer(request.kind === 'cells' ? this.core.read(this.core.calls.play_wire) : null);
    }

    // The present generation counts, but no firing is returned twice.
    private beginStep(generations: number): void {
        const now = this.run.generation;
        if (!Number.isSafeInteger(now + generations)) {
            this.refuse('a page cannot count past generation 2^53');
            return;
        }
        const firings = Array.from(
            this.run.recorder.lastFired,
            (latest, probe) => latest === now && this.returned[probe] !== now ? [now] : []);
        this.pacer = null;
        this.seek = {target: now + generations, firings};
    }

    // These two return whether there is more to do at once.
    private continueSeek({target, firings}: Seek): boolean {
        this.run.advance(target, SLICE_MILLISECONDS, firings);
        const listed = firings?.reduce((sum, list) => sum + list.length, 0) ?? 0;
        if (this.run.generation < target && listed <= MOST_FIRINGS) {
            return true;
        }
        this.seek = null;
        this.hasNews = true;
        if (listed > MOST_FIRINGS) {
            this.refuse(
                `stopped at generation ${this.run.generation}, with too many firings to list`);
        } else if (firings) {
            this.returned = Array.from(this.run.recorder.lastFired);
            this.answer(firings);
        }
        return false;
    }

    private continuePlay(): boolean {
        const now = this.run.generation, {last} = this.manifest;
        const end = last !== null && now < last ? last : Number.MAX_SAFE_INTEGER;
        const target = Math.min(this.pacer?.target(now) ?? now, end);
        if (target > now) {
            this.run.advance(target, SLICE_MILLISECONDS);
        }
        if (this.run.generation === end) {
            this.pacer = null;
            this.hasNews = true;
        }
        return this.run.generation < target;
    }

    private answer(answer: Answer): void {
        this.notify({kind: 'answer', answer, status: this.status()});
    }

    private refuse(message: string): void {
        this.notify({kind: 'refusal', message, status: this.status()});
    }

    private status(): Status {
        const {core, core: {calls}, run} = this;
        this.hasNews = false;
        this.reportedChanges = run.changes;
        calls.play_look(this.pacer !== null || this.seek !== null);
        return {
            generation: run.generation,
            heads: calls.play_heads(),
            isPlaying: this.pacer !== null,
            isSeeking: this.seek !== null,
            isInLogic: Boolean(calls.play_is_in_logic()),
            reachedSpeed: this.pacer?.reachedSpeed ?? null,
            probeCells: new Uint8Array(core.read(calls.play_probe_cells)),
            lastFired: run.recorder.lastFired,
            litPixels: new Uint8Array(core.read(calls.play_lit_pixels)),
            waitingPorts: run.waitingPorts,
            text: run.recorder.text,
        };
    }

    // At rest all is sent at once. So while it runs, a report that is not yet due can just wait.
    private report(): void {
        const isAtRest = !this.pacer && !this.seek;
        const snapshot = this.seek ? null : this.snapshots.take(isAtRest);
        if (snapshot) {
            this.notify({kind: 'snapshot', snapshot});
        }
        if (this.hasNews || this.reportedChanges !== this.run.changes) {
            this.statuses.offer(isAtRest,
                                () => this.notify({kind: 'status', status: this.status()}));
        }
    }
}
