// The main thread's handle on the circuit that runs in the worker.

import type {Manifest} from './manifest';
import {Answer, CELL_HEAD, Command, Notice, Request, Snapshot, Status} from './messages';

interface Pending {
    resolve(answer: Answer): void;
    reject(error: Error): void;
}

export class Machine {
    status!: Status; // once it has been opened
    onSnapshot: (snapshot: Snapshot) => void = () => undefined;
    private readonly worker: Worker;
    private readonly pending: Pending[] = [];
    private readonly watchers: ((status: Status) => void)[] = [];
    private readonly holders = new Map<unknown, number[]>();
    private failure: Error|null = null;
    private pulsesUnderWay = 0;
    private awaitsFrame = false;

    constructor(readonly manifest: Manifest, script: string,
                private readonly onFailure: (error: Error) => void) {
        this.worker =
            new Worker(URL.createObjectURL(new Blob([script], {type: 'text/javascript'})));
        this.worker.onmessage = (event: MessageEvent<Notice>) => this.receive(event.data);
        this.worker.onerror = (event) =>
            this.fail(event.message ?? 'the site that serves this page allows it no worker thread');
    }

    // The worker answers `open` with a status, which stands in for the answer to a request.
    open(code: ArrayBuffer, circuit: ArrayBuffer): Promise<unknown> {
        this.send({kind: 'open', code, circuit, manifest: this.manifest});
        return new Promise((resolve, reject) => this.pending.push({resolve, reject}));
    }

    send(command: Command): void {
        this.worker.postMessage(command);
    }

    request(request: Request): Promise<Answer> {
        if (this.failure) {
            return Promise.reject(this.failure);
        }
        this.send({kind: 'request', request});
        return new Promise((resolve, reject) => this.pending.push({resolve, reject}));
    }

    // Whether the worker is wanted at its full speed.
    get isBusy(): boolean {
        return this.pending.length > 0 || this.status.isSeeking;
    }

    // The status shows the new heads at once, since a script may look before the worker replies.
    pulse(ports: number[]): void {
        const {probeCells} = this.status;
        for (const {probe} of ports.map((port) => this.manifest.ports[port])) {
            if (probeCells[probe] > CELL_HEAD) {
                probeCells[probe] = CELL_HEAD;
                this.status.heads++;
            }
        }
        this.request({kind: 'pulse', ports}).catch(() => undefined);
        this.pulsesUnderWay = this.pending.length;
    }

    // Replaces the ports that a key or a control holds down. A port is down while anything holds
    // it.
    hold(holder: unknown, ports: number[]): void {
        const down = () => new Set([...this.holders.values()].flat());
        const before = down();
        this.holders.set(holder, ports);
        const after = down();
        const released = [...before].filter((port) => !after.has(port));
        const pressed = [...after].filter((port) => !before.has(port));
        if (released.length) {
            this.send({kind: 'release', ports: released});
        }
        if (pressed.length) {
            this.send({kind: 'hold', ports: pressed});
        }
    }

    // The watcher is called now, and then at most once for each frame of the screen.
    watch(watcher: (status: Status) => void): void {
        this.watchers.push(watcher);
        watcher(this.status);
    }

    private receive(notice: Notice): void {
        if (notice.kind === 'snapshot') {
            this.onSnapshot(notice.snapshot);
            return;
        }
        if (notice.kind === 'failure') {
            this.fail(notice.message);
            return;
        }
        const isReply = notice.kind !== 'status' || !this.status;
        const pending = isReply ? this.pending.shift() : undefined;
        this.pulsesUnderWay = Math.max(this.pulsesUnderWay - Number(isReply), 0);
        // A status from before a pulse would take its head away again.
        if (!this.pulsesUnderWay || notice.status.generation !== this.status.generation) {
            this.setStatus(notice.status);
        }
        if (notice.kind === 'refusal') {
            pending?.reject(new Error(notice.message));
        } else {
            pending?.resolve(notice.kind === 'answer' ? notice.answer : null);
        }
    }

    private setStatus(status: Status): void {
        this.status = status;
        if (!this.awaitsFrame) {
            requestAnimationFrame(() => {
                this.awaitsFrame = false;
                this.watchers.forEach((watcher) => watcher(this.status));
            });
        }
        this.awaitsFrame = true;
    }

    private fail(message: string): void {
        const failure = this.failure = new Error(message);
        this.pending.splice(0).forEach(({reject}) => reject(failure));
        this.onFailure(failure);
    }
}
