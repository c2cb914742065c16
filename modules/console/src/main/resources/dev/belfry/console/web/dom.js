// Builds elements. Strings only ever become text nodes.
import { bytes, count } from './format.js';

export const $ = (selector) => document.querySelector(selector);

/** An element from "tag.class", its properties and its children. */
export function el(spec, properties = {}, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const { style = {}, ...rest } = properties;
  Object.assign(element, rest);
  Object.assign(element.style, style);
  element.append(...children.filter((child) => child != null));
  return element;
}

export const badge = (text, tone = '') => el(`span.badge.${tone}`, {}, text);

export const bar = (share) => el('div.bar', {}, el('i', { style: { width: `${100 * (share || 0)}%` } }));

/** A row's button, which is named in full for those who cannot see its row. */
export const button = (text, subject, onclick) =>
  el('button', { type: 'button', ariaLabel: `${text} ${subject}`, onclick }, text);

/** Replaces an element's children, unless they are the same, and keeps the focus on its button. */
export function fill(parent, ...children) {
  const next = parent.cloneNode(false);
  next.append(...children.filter((child) => child != null));
  if (!next.isEqualNode(parent)) {
    keepingFocus(parent, () => parent.replaceChildren(...next.childNodes));
  }
}

function keepingFocus(parent, change) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  change();
  if (focused && document.activeElement !== focused) {
    const twin = [...parent.querySelectorAll('button')].find((b) => b.ariaLabel === focused.ariaLabel);
    (twin ?? parent.closest('[tabindex]'))?.focus({ preventScroll: true });
  }
}

/** The term and definition for a row of the engine's status. */
export const fact = (name, value) => [
  el('dt', {}, name.replaceAll('_', ' ')),
  el('dd', {}, typeof value !== 'number' ? String(value) : name.endsWith('bytes') ? bytes(value) : count(value)),
];

/** Fills a description list from [name, value, remark]. */
export function tiles(list, figures) {
  fill(list, ...figures.map(([name, value, remark]) =>
    el('div', {}, el('dt', {}, name), el('dd', { title: remark ?? '' }, el('b', {}, value), remark && el('small', {}, remark)))));
}

/**
 * Makes a table in a scrolling box, and returns the function that shows rows in it. A column is
 * [heading, cell, class]. Rows are kept by their key, so an update disturbs no focus or selection.
 * Where there are none it says so, in other words if they are given with the rows.
 */
export function table(box, name, key, empty, columns) {
  const body = el('tbody');
  const headings = columns.map(([heading, , kind = '']) =>
    el(`th.${kind}`, { scope: 'col' }, heading || el('span.unseen', {}, 'Actions')));
  Object.assign(box, { tabIndex: 0, role: 'region', ariaLabel: name });
  // Without this, Tab would have to pass every row's buttons.
  const end = el('span', { tabIndex: -1 });
  const skip = el('button.skip', { type: 'button', hidden: true, onclick: () => end.focus({ preventScroll: true }) }, `Skip ${name}`);
  box.replaceChildren(skip, el('table.rows', {}, el('thead', {}, el('tr', {}, ...headings)), body), end);
  const nothing = el('tr', {}, el('td.empty', { colSpan: columns.length }, empty));
  let shown = new Map();

  return (rows, emptyNow = empty) => keepingFocus(body, () => {
    fill(nothing.cells[0], emptyNow);
    const next = new Map();
    rows.forEach((row, index) => {
      let id = key(row, index);
      while (next.has(id)) id = `${id}\0`; // Rows that are alike are all shown.
      const line = shown.get(id) ?? el('tr', {}, ...columns.map(([, , kind = '']) => el(`td.${kind}`)));
      columns.forEach(([, cell], i) => {
        const content = cell(row) ?? '';
        line.cells[i].title = typeof content === 'string' && content.length > 24 ? content : '';
        fill(line.cells[i], ...[content].flat());
      });
      next.set(id, line);
    });
    const lines = next.size ? [...next.values()] : [nothing];
    const kept = new Set(lines);
    [...body.rows].filter((line) => !kept.has(line)).forEach((line) => line.remove());
    lines.forEach((line, i) => body.rows[i] === line || body.insertBefore(line, body.rows[i] ?? null));
    skip.hidden = next.size < 6 || !body.querySelector('button');
    shown = next;
  });
}
