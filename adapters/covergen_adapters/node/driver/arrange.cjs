// Reorders and skips the collected cases of a spec. jest's and vitest's trees are nearly alike.
'use strict';

/** `first` and `only` are name patterns. Returns whether the group holds a case to run first. */
function arrange(group, { first, only }, titles = []) {
  const members = group.children ?? group.tasks;
  const early = members.filter((member) => {
    const path = [...titles, member.name];
    if (member.children ?? member.tasks) return arrange(member, { first, only }, path);
    const matches = (pattern) => new RegExp(pattern).test(path.join(' > '));
    if (only && !matches(only)) member.mode = 'skip';
    return Boolean(first) && matches(first);
  });
  const late = members.filter((member) => !early.includes(member));
  members.splice(0, members.length, ...early, ...late);
  return early.length > 0;
}

module.exports = { arrange };
