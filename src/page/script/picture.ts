// Casts the picture without ever making the page wait.
//
// A change is first shown as a draft, as large as a few turns of the budget allow; on a graphics
// card that is the full size. While nothing changes, the picture grows to its full size, and then
// gains samples that smooth it.

import {Budget} from './budget';
import type {Core} from './core';
import type {Machine} from './machine';
import type {Snapshot} from './messages';

const SAMPLES = 8;
const SMOOTHING_MILLISECONDS = 4000; // after which a slow device is spared the other samples
const MOST_PIXELS = 4 << 20;
const TURNS_FOR_A_STATE = 6; // but a camera that moves gets one
const GROWTH = 8;            // in pixels, from one size to the next
const DRAFT_SHARE = 0.3;     // of the budget, within which a draft takes more samples
const POLL_MILLISECONDS = 3;
const WAIT_MILLISECONDS = 30;
const REST_AFTER_WORK = 3;    // times as long, to leave the circuit and the controls their time
const REST_FOR_DISPLAYS = 15; // since a slow device holds up the flat ones too

// A picture of one size that is being cast.
interface Pass {
    width: number;
    height: number;
    isFullSize: boolean;
    sample: number;
    row: number;
    isDraft: boolean; // a change that comes meanwhile waits until it has been shown
    began: number;
}

export interface PictureListener {
    onShown(): void;
    onFailure(error: unknown): void;
}

export class Picture {
    private readonly budget: Budget;
    private pass: Pass|null = null;
    private isScheduled = false;

    private hasMoved = true; // which makes the first draft a quick one
    private needsUpload = true;
    private snapshot: Snapshot|null = null;
    private hasAskedForSnapshot = false;
    private restsUntil = 0;

    constructor(private readonly gl: WebGL2RenderingContext, private readonly core: Core,
                private readonly machine: Machine, private readonly listener: PictureListener) {
        this.budget = new Budget(gl);
        machine.onSnapshot = (snapshot) => {
            this.snapshot = snapshot;
            this.hasAskedForSnapshot = false;
            this.refresh();
        };
        machine.watch(() => this.markBusy());
        gl.canvas.addEventListener('webglcontextlost', () => this.pass = null);
    }

    // After a change of the camera or the cut.
    move(): void {
        this.hasMoved = true;
        this.schedule(0);
    }

    // After a change of the colours or the cells.
    refresh(): void {
        this.needsUpload = true;
        this.schedule(0);
    }

    private get hasWork(): boolean {
        return this.hasMoved || this.needsUpload || this.pass !== null || this.budget.isRunning;
    }

    private markBusy(): void {
        this.gl.canvas.setAttribute('aria-busy', String(this.hasWork));
    }

    // After a failure it stays scheduled, and so never runs again.
    private schedule(milliseconds: number): void {
        this.markBusy();
        if (!this.hasWork || this.isScheduled) {
            return;
        }
        this.isScheduled = true;
        setTimeout(() => {
            try {
                this.takeTurn();
            } catch (error) {
                if (!this.gl.isContextLost()) {
                    this.listener.onFailure(error);
                    return;
                }
            }
            this.isScheduled = false;
            this.schedule(this.budget.isRunning ? POLL_MILLISECONDS : WAIT_MILLISECONDS);
        }, milliseconds);
    }

    private takeTurn(): void {
        if (this.gl.isContextLost() || !this.budget.poll()) {
            return;
        }
        const {isPlaying, reachedSpeed} = this.machine.status;
        const uploads = this.needsUpload && (!isPlaying || performance.now() >= this.restsUntil);
        if ((this.hasMoved || uploads) && !this.pass?.isDraft) {
            this.beginPass(this.budget.pixels * (this.hasMoved ? 1 : TURNS_FOR_A_STATE), true);
            this.hasMoved = false;
            if (uploads) {
                this.upload();
            }
        }
        // Only a draft is worth time that the circuit could use.
        const isWanted = !this.needsUpload && !this.machine.isBusy && reachedSpeed === null;
        if (this.pass && (this.pass.isDraft || isWanted)) {
            this.cast(this.pass);
        }
    }

    // Sizes go in steps, since each new one costs new textures.
    private beginPass(mostPixels: number, isDraft: boolean): void {
        const width = Math.max(this.gl.canvas.clientWidth, 1),
              height = Math.max(this.gl.canvas.clientHeight, 1);
        const fullPixels = Math.min(width * height * devicePixelRatio ** 2, MOST_PIXELS);
        const halvings = Math.max(Math.ceil(Math.log2(fullPixels / mostPixels)), 0);
        const scale = Math.sqrt(fullPixels / 2 ** halvings / (width * height));
        this.pass = {
            width: Math.max(Math.round(width * scale), 1),
            height: Math.max(Math.round(height * scale), 1),
            isFullSize: halvings === 0,
            sample: 0,
            row: 0,
            isDraft,
            began: performance.now(),
        };
    }

    private upload(): void {
        const {core, core: {calls}, snapshot} = this;
        const began = performance.now();
        if (snapshot) {
            core.lend(
                snapshot.electrons,
                (layers, bytes) => calls.picture_set_electrons(layers, bytes, snapshot.generation));
        }
        if (snapshot?.activity.byteLength) {
            core.lend(snapshot.activity, calls.picture_set_activity);
        }
        calls.picture_upload();
        this.snapshot = null;
        this.needsUpload = false;
        this.restAfter(began, REST_AFTER_WORK);
    }

    private restAfter(began: number, times: number): void {
        const now = performance.now();
        this.restsUntil = now + times * (now - began);
    }

    // A fast device takes several whole samples in a turn, and a slow one a band of one.
    private cast(pass: Pass): void {
        const {width, height} = pass;
        const isFromTheStart = pass.row === 0;
        // A draft must leave time for the next frame of the screen.
        const mostPixels = this.budget.pixels * (pass.isDraft ? DRAFT_SHARE : 1);
        let pixels = 0;
        do {
            const rows = Math.min(Math.ceil(this.budget.pixels / width), height - pass.row);
            this.core.calls.picture_cast(width, height, pass.sample, pass.row, rows);
            pixels += rows * width;
            pass.row = (pass.row + rows) % height;
            pass.sample += Number(pass.row === 0);
        } while (isFromTheStart && pass.isFullSize && pass.sample < SAMPLES &&
                 pixels + width * height <= mostPixels);
        const endsSample = pass.row === 0;
        if (endsSample) {
            this.show(pass);
        }
        this.budget.submit({pixels, endsSample, isWhole: isFromTheStart && endsSample});
    }

    private show(pass: Pass): void {
        const {canvas} = this.gl;
        if (canvas.width !== pass.width || canvas.height !== pass.height) {
            canvas.width = pass.width;
            canvas.height = pass.height;
        }
        this.core.calls.picture_show(pass.width, pass.height);
        canvas.dataset.samples = String(pass.sample);
        this.listener.onShown();
        if (pass.isDraft) {
            this.endDraft(pass);
        }
        if (!pass.isFullSize) {
            this.beginPass(GROWTH * 1.1 * pass.width * pass.height, false);
        } else if (pass.sample === SAMPLES ||
                   (pass.sample > 1 && performance.now() - pass.began > SMOOTHING_MILLISECONDS)) {
            this.pass = null;
        }
    }

    // A rest counts only while the circuit plays.
    private endDraft(pass: Pass): void {
        pass.isDraft = false;
        if (!pass.isFullSize && this.machine.manifest.displays.length) {
            this.restAfter(pass.began, REST_FOR_DISPLAYS);
        } else if (this.machine.status.reachedSpeed !== null) {
            this.restAfter(pass.began, REST_AFTER_WORK);
        }
        if (!this.hasAskedForSnapshot && !this.snapshot) {
            this.hasAskedForSnapshot = true;
            this.machine.send({kind: 'picture'});
        }
    }
}
