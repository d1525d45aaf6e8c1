// How many pixels the device may be given at a time.
//
// Devices differ a thousandfold, from a graphics card to software on one core, and while one is
// busy with a draw the browser can show nothing else. So the work goes in turns, each of about two
// frames of the screen, and the next waits for a fence behind the last.

const TURN_MILLISECONDS = 35;
const FIRST_PIXELS = 1 << 15, LEAST_PIXELS = 1 << 13, MOST_PIXELS = 1 << 25;

export interface Turn {
    pixels: number;
    endsSample: boolean;
    isWhole: boolean; // it has all the bands of its samples
}

export class Budget {
    pixels = FIRST_PIXELS;
    private running: Turn&{fence: WebGLSync | null, began: number}|null = null;
    private slowest = 0; // milliseconds of a turn in the present sample

    constructor(private readonly gl: WebGL2RenderingContext) {
        gl.canvas.addEventListener('webglcontextlost', () => this.running = null);
    }

    get isRunning(): boolean {
        return this.running !== null;
    }

    // After the turn's commands.
    submit(turn: Turn): void {
        const {gl} = this;
        this.running = {
            ...turn,
            fence: gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0),
            began: performance.now()
        };
        gl.flush();
    }

    // Whether the device is ready for a turn. It throws if the last one has gone wrong.
    poll(): boolean {
        const {gl, running} = this;
        if (!running) {
            return true;
        }
        if (running.fence && gl.getSyncParameter(running.fence, gl.SYNC_STATUS) !== gl.SIGNALED) {
            return false;
        }
        gl.deleteSync(running.fence);
        this.running = null;
        // The timers of a hidden page are too slow to measure with.
        if (!document.hidden) {
            this.adapt(running, performance.now() - running.began);
        }
        const code = running.endsSample ? gl.getError() : gl.NO_ERROR;
        if (code !== gl.NO_ERROR) {
            throw new Error(code === gl.OUT_OF_MEMORY ? 'out of memory' : `WebGL error ${code}`);
        }
        return true;
    }

    // Bands differ in cost, so the budget falls at once, but rises only when it has been enough for
    // every band of a sample. The last band says nothing, since the showing of them all is in it.
    private adapt(turn: Turn, milliseconds: number): void {
        if (turn.isWhole || !turn.endsSample) {
            this.slowest = Math.max(this.slowest, milliseconds);
            if (milliseconds > 1.5 * TURN_MILLISECONDS) {
                this.pixels *= Math.max(TURN_MILLISECONDS / milliseconds, 0.5);
            }
        }
        if (turn.endsSample) {
            const wasTried = !turn.isWhole || 2 * turn.pixels >= this.pixels;
            if (wasTried && this.slowest < TURN_MILLISECONDS) {
                this.pixels *= Math.min(TURN_MILLISECONDS / this.slowest, 2);
            }
            this.slowest = 0;
        }
        this.pixels = Math.min(Math.max(this.pixels, LEAST_PIXELS), MOST_PIXELS);
    }
}
