// What the main thread and the worker say to each other.

import type {Manifest} from './manifest';

// The electrons of one generation, as the view's C takes them.
export interface Snapshot {
    generation: number;
    revision: number; // changes when the wire is edited
    electrons: ArrayBuffer;
    activity: ArrayBuffer;
}

export interface Status {
    generation: number;
    heads: number;
    isPlaying: boolean;
    isSeeking: boolean;
    isInLogic: boolean;
    reachedSpeed: number|null; // generations a second, while that is less than was asked for
    probeCells: Uint8Array;
    lastFired: Float64Array; // by probe; -Infinity if it never has
    litPixels: Uint8Array;
    waitingPorts: number[]; // that are pressed, and wait for the clock
    text: string;
}

export const CELL_HEAD = 1;

// The generations of the firings by probe, or the cells, or nothing.
export type Answer = number[][]|ArrayBuffer|null;

// clang-format off
// A script's requests are served one after the other, and each gets an answer or a refusal.
export type Request =
    | {kind: 'pulse', ports: number[]}
    | {kind: 'step', generations: number}
    | {kind: 'cells'|'reset'};

// The controls' commands act at once.
export type Command =
    | {kind: 'open', code: ArrayBuffer, circuit: ArrayBuffer, manifest: Manifest}
    | {kind: 'request', request: Request}
    | {kind: 'play'|'pause'|'toggle'|'reset'}
    | {kind: 'speed', speed: number}
    | {kind: 'seek', generation: number}
    | {kind: 'move', generations: number}
    | {kind: 'press'|'hold'|'release', ports: number[]}
    | {kind: 'picture'}; // the view is ready for the next state that differs

export type Notice =
    | {kind: 'status', status: Status}
    | {kind: 'snapshot', snapshot: Snapshot}
    | {kind: 'answer', answer: Answer, status: Status}
    | {kind: 'refusal', message: string, status: Status}
    | {kind: 'failure', message: string};
// clang-format on

export function messageOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}
