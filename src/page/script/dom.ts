// Finding and making elements. Text only ever goes in as text.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
    const element = document.getElementById(id);
    if (!element) {
        throw new Error('the file is not complete');
    }
    return element as Kind;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag, className: string, ...children: (Node|string)[]): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
}

// Text that has not changed is left alone, so that it can be selected while the circuit runs.
export function setText(element: Element, text: string): void {
    if (element.textContent !== text) {
        element.textContent = text;
    }
}

// A section of the panel shows only if it has something in it.
export function fillSection(id: string, children: Node[]): void {
    byId(id).hidden = !children.length;
    byId(`${id}-list`).append(...children);
}

export function formatCount(count: number): string {
    return count.toLocaleString('en-US');
}

// In the place of the picture.
export function showNotice(text: string|null): void {
    byId('notice').hidden = text === null;
    setText(byId('notice'), text ?? '');
}
