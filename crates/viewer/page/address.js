// All that the page shows is in its address, as `#view?key=value`. So links, reloads and the back button work.

export function here() {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, parameters: new URLSearchParams(query) };
}

/**
 * The address of a view. It keeps the service that the map is drawn around, unless `around` is given.
 * @param {string} view
 * @param {Record<string, string | number | undefined>} parameters
 */
export function to(view, parameters = {}) {
  const all = Object.entries({ around: here().parameters.get("around"), ...parameters });
  const query = new URLSearchParams(all.filter(([, value]) => value).map(([key, value]) => [key, String(value)]));
  return query.size > 0 ? `#${view}?${query}` : `#${view}`;
}
