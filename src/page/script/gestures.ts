// The mouse, fingers and the wheel on the picture.

const DEGREES_A_PIXEL = 0.35;
const ZOOM_A_PIXEL = 1.0018; // of the wheel
const PINCH_GAIN = 5;        // a touchpad reports a pinch as a slow wheel with Ctrl
const PIXELS_A_LINE = 33;

// Lengths are in the pixels of CSS, from the top left corner.
export interface Camera {
    orbit(azimuth: number, elevation: number): void;
    pan(x: number, y: number): void;
    zoom(factor: number, x: number, y: number): void;
}

interface Place {
    x: number;
    y: number;
}

export function installGestures(canvas: HTMLCanvasElement, camera: Camera): void {
    const pointers = new Map<number, Place>();
    const placeOf = (event: MouseEvent) => {
        const {left, top} = canvas.getBoundingClientRect();
        return {x: event.clientX - left, y: event.clientY - top};
    };

    // One finger has moved, and the other has stayed.
    const pinch = (from: Place, to: Place, other: Place) => {
        const apart = (place: Place) =>
            Math.max(Math.hypot(place.x - other.x, place.y - other.y), 1);
        camera.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
        camera.zoom(apart(to) / apart(from), (to.x + other.x) / 2, (to.y + other.y) / 2);
    };

    canvas.addEventListener('pointerdown', (event) => {
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, placeOf(event));
    });
    canvas.addEventListener('pointermove', (event) => {
        const from = pointers.get(event.pointerId), to = placeOf(event);
        if (!from) {
            return;
        }
        pointers.set(event.pointerId, to);
        const other = [...pointers.values()].find((place) => place !== to);
        if (other) {
            pinch(from, to, other);
        } else if (event.shiftKey || event.buttons > 1) {
            camera.pan(to.x - from.x, to.y - from.y);
        } else {
            camera.orbit((from.x - to.x) * DEGREES_A_PIXEL, (to.y - from.y) * DEGREES_A_PIXEL);
        }
    });
    for (const kind of ['pointerup', 'pointercancel'] as const) {
        canvas.addEventListener(kind, (event) => pointers.delete(event.pointerId));
    }
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => {
        // Inside another page, the wheel scrolls that until this one has been clicked.
        if (parent !== self && !document.hasFocus() && !event.ctrlKey) {
            return;
        }
        event.preventDefault();
        const {x, y} = placeOf(event);
        const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1);
        camera.zoom(ZOOM_A_PIXEL ** (-pixels * (event.ctrlKey ? PINCH_GAIN : 1)), x, y);
    }, {passive: false});
}
