// The temporary folder of a call. The files that it looks for there are made on demand.
import fs from 'node:fs';
import path from 'node:path';

export const READS = ['exists', 'readFile', 'readdir', 'stat', 'lstat', 'access'];
export const WRITES = ['writeFile', 'appendFile', 'mkdir'];
// No link can be made here, so a path's text tells where it leads.
const PORTABLE = /^(\/\.?\w[\w.-]*)*$/;

export class Folder {
  made = [];
  written = new Set();

  constructor(dir, content) {
    Object.assign(this, { dir, content });
    fs.rmSync(dir, { recursive: true, force: true });
    fs.mkdirSync(dir);
  }

  admits(file) {
    return typeof file === 'string' && file.startsWith(this.dir) && PORTABLE.test(file.slice(this.dir.length));
  }

  prepare(action, file) {
    this.isUsed = true;
    if (WRITES.includes(action)) this.written.add(file);
    else if (this.content !== null) this.make(action === 'readdir' ? `${file}/notes.txt` : file, action === 'readFile');
  }

  make(file, isRead) {
    if (fs.existsSync(file)) return;
    this.make(path.dirname(file));
    const isFile = isRead || path.basename(file).includes('.');
    if (isFile) fs.writeFileSync(file, this.content);
    else fs.mkdirSync(file);
    this.made.push([path.relative(this.dir, file), isFile ? this.content : null]);
  }

  /** Each file that was written, with its text. */
  get changes() {
    const files = [...this.written].filter((file) => fs.existsSync(file) && fs.statSync(file).isFile());
    return files.map((file) => [path.relative(this.dir, file), fs.readFileSync(file, 'utf8')]);
  }
}
