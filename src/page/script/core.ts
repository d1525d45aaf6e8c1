// The program's C, as WebAssembly. The calls are those of ../wasm.

type Pointer = number;
type Flag = boolean|number;

// Those that return an array return nothing here, and are called through Core.read.
interface Calls {
    memory: WebAssembly.Memory;
    allocate(bytes: number): Pointer;
    release(block: Pointer): void;
    open_package(bytes: Pointer): void;

    play_open(): void;
    play_generation(): number;
    play_revision(): number;
    play_frame_period(): number;
    play_frame_offset(): number;
    play_is_in_logic(): Flag;
    play_advance(target: number, seconds: number): void;
    play_press(port: number, generation: number, every: number): void;
    play_release(port: number): void;
    play_save(): Pointer;
    play_discard(saved: Pointer): void;
    play_restore(saved: Pointer, forgetFrom: number): void;
    play_take_firings(): void;
    play_look(isGlance: Flag): void;
    play_heads(): number;
    play_probe_cells(): void;
    play_lit_pixels(): void;
    play_electrons(): void;
    play_wire(): void;
    play_activity(): void;

    picture_open(): void;
    picture_set_electrons(layers: Pointer, bytes: number, generation: number): void;
    picture_set_activity(levels: Pointer, bytes: number): void;
    picture_upload(): void;
    picture_cast(width: number, height: number, sample: number, row: number, rows: number): void;
    picture_show(width: number, height: number): void;
    picture_legend(): void;

    shot_reset(width: number, height: number): void;
    shot_resize(width: number, height: number): void;
    shot_fit(): void;
    shot_orbit(azimuth: number, elevation: number): void;
    shot_pan(x: number, y: number): void;
    shot_zoom(factor: number, x: number, y: number): void;
    shot_layers(): void;
    shot_cut(axis: number, last: number): void;
    shot_uncut(): void;
    shot_style(): void;
    shot_set_style(labels: Flag, scenery: Flag, perspective: Flag, colorBy: number): void;
    shot_port_places(): void;
}

export type Imports = Record<string, (...numbers: number[]) => number|void>;

export class Core {
    calls!: Calls;
    private returned = new ArrayBuffer(0);

    // An import that `more` lacks throws if it is called. The worker never draws, and the C
    // library's calls on files are never reached.
    async open(code: ArrayBuffer, circuit: ArrayBuffer, more: Imports = {}): Promise<void> {
        const supplied: Imports = {
            script_throw: (message) => {
                throw new Error(this.text(message));
            },
            script_milliseconds: () => performance.now(),
            script_return: (items, bytes) => {
                this.returned = this.memory.slice(items >>> 0, (items >>> 0) + bytes);
            },
            ...more,
        };
        const module = await WebAssembly.compile(code);
        const imports: Record<string, Imports> = {};
        for (const {module: space, name} of WebAssembly.Module.imports(module)) {
            (imports[space] ??= {})[name] = supplied[name] ?? (() => {
                                                throw new Error(`${name} is not available`);
                                            });
        }
        this.calls = (await WebAssembly.instantiate(module, imports)).exports as unknown as Calls;
        this.calls.open_package(this.copyIn(circuit));
    }

    // It is another buffer whenever the memory has grown.
    get memory(): ArrayBuffer {
        return this.calls.memory.buffer;
    }

    text(pointer: Pointer): string {
        const bytes = new Uint8Array(this.memory, pointer >>> 0);
        return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
    }

    // A copy of the array that the call returns.
    read(call: () => void): ArrayBuffer {
        call();
        return this.returned;
    }

    // Gives a call a copy of an array.
    lend(array: ArrayBuffer, call: (items: Pointer, bytes: number) => void): void {
        const pointer = this.copyIn(array);
        call(pointer, array.byteLength);
        this.calls.release(pointer);
    }

    private copyIn(array: ArrayBuffer): Pointer {
        const pointer = this.calls.allocate(array.byteLength);
        new Uint8Array(this.memory).set(new Uint8Array(array), pointer >>> 0);
        return pointer;
    }
}
