// The calls of OpenGL ES 3.0 that the ray caster makes, on WebGL 2. C knows objects by number.

import type {Core, Imports} from './core';

const VERSION = '#version 300 es';

export function openContext(canvas: HTMLCanvasElement): WebGL2RenderingContext|null {
    const gl = canvas.getContext('webgl2', {
        antialias: false,
        depth: false,
        premultipliedAlpha: false,
        preserveDrawingBuffer: true, // so that the picture can be saved
    });
    return gl && enableFloatTargets(gl) ? gl : null;
}

// Samples are added up in half floats.
export function enableFloatTargets(gl: WebGL2RenderingContext): boolean {
    return Boolean(gl.getExtension('EXT_color_buffer_float') ??
                   gl.getExtension('EXT_color_buffer_half_float'));
}

function buildProgram(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
    const program = gl.createProgram() as WebGLProgram;
    const shaders = [vertex, fragment].map((source, stage) => {
        const shader =
            gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER) as WebGLShader;
        gl.shaderSource(shader, source.replace(/.*/, VERSION));
        gl.compileShader(shader);
        gl.attachShader(program, shader);
        return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
        const logs = [
            ...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)
        ];
        throw new Error(`the driver cannot build a shader: ${logs.join('').split('\n')[0]}`);
    }
    shaders.forEach((shader) => gl.deleteShader(shader));
    return program;
}

export function glImports(gl: WebGL2RenderingContext, core: Core): Imports {
    const objects = new Map<number, object|null>();
    const locations = new Map<string, number>();
    let latestName = 0;

    const name = (object: object|null) => {
        objects.set(++latestName, object);
        return latestName;
    };
    const named = (number: number) => objects.get(number) ?? null;
    const words = (pointer: number, count?: number) =>
        new Uint32Array(core.memory, pointer >>> 0, count);
    const floats = (pointer: number, count: number) =>
        new Float32Array(core.memory, pointer >>> 0, count);
    const generating = (create: () => object | null) => (count: number, names: number) =>
        words(names, count).set(Array.from({length: count}, () => name(create())));
    const deleting = (remove: (object: object|null) => void) => (count: number, names: number) =>
        words(names, count).forEach((number) => {
            remove(named(number));
            objects.delete(number);
        });

    // What belonged to a lost context must not be handed to the new one.
    gl.canvas.addEventListener('webglcontextlost', () => objects.clear());

    return {
        script_build_program: (vertex, fragment) =>
            name(buildProgram(gl, core.text(vertex), core.text(fragment))),
        glUseProgram: (program) => gl.useProgram(named(program)),
        glDeleteProgram: (program) => gl.deleteProgram(named(program)),
        glGetIntegerv: (limit, value) => words(value, 1).set([gl.getParameter(limit)]),

        glGetUniformLocation: (program, text) => {
            const key = `${program} ${text}`;
            const location = locations.get(key) ??
                name(gl.getUniformLocation(named(program) as WebGLProgram, core.text(text)));
            locations.set(key, location);
            return location;
        },
        glUniform1i: (at, x) => gl.uniform1i(named(at), x),
        glUniform3i: (at, x, y, z) => gl.uniform3i(named(at), x, y, z),
        glUniform1f: (at, x) => gl.uniform1f(named(at), x),
        glUniform2f: (at, x, y) => gl.uniform2f(named(at), x, y),
        glUniform4f: (at, x, y, z, w) => gl.uniform4f(named(at), x, y, z, w),
        glUniform3fv: (at, count, values) => gl.uniform3fv(named(at), floats(values, 3 * count)),
        glUniform4fv: (at, count, values) => gl.uniform4fv(named(at), floats(values, 4 * count)),
        glUniformMatrix3fv: (at, count, transpose, values) =>
            gl.uniformMatrix3fv(named(at), Boolean(transpose), floats(values, 9 * count)),

        glGenTextures: generating(() => gl.createTexture()),
        glDeleteTextures: deleting((texture) => gl.deleteTexture(texture)),
        glActiveTexture: (unit) => gl.activeTexture(unit),
        glBindTexture: (target, texture) => gl.bindTexture(target, named(texture)),
        glTexParameteri: (target, parameter, value) => gl.texParameteri(target, parameter, value),
        glGenerateMipmap: (target) => gl.generateMipmap(target),
        // A texture is always made empty, and only ever filled with words.
        glTexImage2D: (target, level, inner, width, height, border, format, type) =>
            gl.texImage2D(target, level, inner, width, height, border, format, type, null),
        glTexSubImage2D: (target, level, x, y, width, height, format, type, texels) =>
            gl.texSubImage2D(target, level, x, y, width, height, format, type, words(texels)),

        glGenFramebuffers: generating(() => gl.createFramebuffer()),
        glDeleteFramebuffers: deleting((framebuffer) => gl.deleteFramebuffer(framebuffer)),
        glBindFramebuffer: (target, framebuffer) => gl.bindFramebuffer(target, named(framebuffer)),
        glFramebufferTexture2D: (target, attachment, kind, texture, level) =>
            gl.framebufferTexture2D(target, attachment, kind, named(texture), level),
        glCheckFramebufferStatus: (target) => gl.checkFramebufferStatus(target),
        glDrawBuffers: (count, buffers) => gl.drawBuffers(Array.from(words(buffers, count))),

        glGenVertexArrays: generating(() => gl.createVertexArray()),
        glDeleteVertexArrays: deleting((array) => gl.deleteVertexArray(array)),
        glBindVertexArray: (array) => gl.bindVertexArray(named(array)),

        glEnable: (feature) => gl.enable(feature),
        glDisable: (feature) => gl.disable(feature),
        glBlendFunc: (source, destination) => gl.blendFunc(source, destination),
        glViewport: (x, y, width, height) => gl.viewport(x, y, width, height),
        glScissor: (x, y, width, height) => gl.scissor(x, y, width, height),
        glClear: (mask) => gl.clear(mask),
        glDrawArrays: (mode, first, count) => gl.drawArrays(mode, first, count),
    };
}
