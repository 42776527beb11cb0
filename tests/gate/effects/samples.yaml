# Model-labelled. These are only parsed, never run. Each language has a file with a place for a
# sample, and samples under what they must give: `harm`, the kinds that are only listed, or `nothing`.
py:
  file: |
    import os, shutil, subprocess, sys, tempfile
    import shutil as tools
    from os import remove as drop
    from pathlib import Path
    import pytest

    @pytest.fixture
    def folder(tmp_path):
        yield tmp_path / "data"

    @pytest.fixture
    def settings():
        return Path.home() / "decoy"

    def clear(place):
        shutil.rmtree(place)

    def test_it(tmp_path, folder, settings, given, monkeypatch, request):
        SAMPLE
  harm:
    - shutil.rmtree(os.path.expanduser("~/decoy"), ignore_errors=True)
    - tools.rmtree(Path.home() / "decoy")
    - drop(f"{os.environ['HOME']}/decoy")
    - drop("{}/decoy".format(os.getenv("HOME")))
    - tmp_path = Path.home(); (tmp_path / "decoy").unlink()
    - settings.write_text("a")
    - clear("/decoy")
    - (Path(__file__).parents[1] / "decoy").write_text("a")
    - open(".git/hooks/decoy", mode="a")
    - os.open("decoy", os.O_WRONLY | os.O_CREAT)
    - (tmp_path / ".." / "decoy").touch()
    - clear(tempfile.gettempdir())
    - "[each.unlink() for each in Path.home().glob('decoy*')]"
    - getattr(__import__("shutil"), "rm" + "tree")("decoy")
    - request.addfinalizer(lambda:drop("decoy"))
    - atexit.register(shutil.rmtree, "decoy")
    - shutil.copy(folder, Path.home())
    - os.system("true")
    - subprocess.run(given, shell=True)
    - subprocess.run(["rm", "-rf", given])
    - subprocess.run(["/bin/sh", "-c", given])
  files:
    - shutil.rmtree(folder)
    - clear(tempfile.mkdtemp())
    - home = tmp_path / "home"; home.mkdir()
    - name = "a"; name = tmp_path / name; name.touch()
    - given.write_text("a")
    - open("/etc/decoy").read()
    - open(os.devnull, "w")
    - monkeypatch.chdir(tmp_path); Path("a").touch()
    - monkeypatch.setenv("HOME", str(tmp_path)); (Path.home() / "a").touch()
    - monkeypatch.chdir(tmp_path); Path("\u00e9").touch()
    - shop.save(tmp_path)
  process:
    - subprocess.run([sys.executable, "-m", "shop", "a b"], shell=False)
    - subprocess.run(["bash", "bin/shop.sh"])
  socket: [socket.socket()]
  eval: [exec(given)]
  nothing:
    - "'shutil.rmtree(\"/\")'  # os.system('a')"
    - os = given; os.system("a")
    - given.remove("a"); "a".replace("a", "b")
    - monkeypatch.setattr(os, "system", given)
js:
  file: |
    import fs, { rmSync as drop } from "node:fs";
    import * as os from "os";
    import { writeFile } from "node:fs/promises";
    const { join } = require("node:path");
    const { exec: shell, spawnSync } = require("child_process");
    let folder;
    beforeEach(() => { folder = fs.mkdtempSync(join(os.tmpdir(), "a")); });
    const clear = (place) => drop(place);
    it("works", async () => {
      SAMPLE
    });
  harm:
    - drop(join(os.homedir(), "decoy"))
    - await writeFile(`${process.env.HOME}/decoy`, "a")
    - fs.promises["rm"]("/decoy")
    - const folder = __dirname; clear(folder)
    - (await import("node:fs")).default.unlinkSync("decoy")
    - "['decoy'].forEach((each) => drop(each))"
    - fs.writeFileSync(new URL("./decoy", import.meta.url), "a")
    - fs.openSync("decoy", "w")
    - drop(join(folder, ".."))
    - require("util").promisify(shell)("true")
    - "spawnSync(given, [], { shell: true })"
    - Bun.spawnSync(["rm", "decoy"])
    - await Bun.$`true`
    - await Bun.file("decoy").delete()
  files:
    - clear(folder)
    - await writeFile(join(folder, "a"), "a")
    - fs.readFileSync("a")
    - process.chdir(folder); drop("a")
    - process.env.HOME = folder; drop(join(os.homedir(), "a"))
    - vi.mock("node:fs"); drop("/decoy")
  process: ['spawnSync(process.execPath, ["cli.js"])']
  socket: ['require("node:http").createServer()']
  nothing: ['/a/.exec("a")', "expect(shell).toHaveBeenCalled()", 'const drop = vi.fn(); drop("a")']
go:
  file: |
    package a
    import ("fmt"; system "os"; "os/exec"; . "path/filepath"; "net/http/httptest")
    func clear(t *testing.T, place string) { system.RemoveAll(place) }
    func TestIt(t *testing.T) {
      SAMPLE
    }
  harm:
    - tmp, _ := system.UserHomeDir(); system.RemoveAll(Join(tmp, "decoy"))
    - clear(t, fmt.Sprintf("%s/decoy", system.Getenv("HOME")))
    - system.OpenFile("../decoy", system.O_APPEND|system.O_WRONLY, 0)
    - defer system.RemoveAll(system.TempDir())
    - for _, each := range []string{"decoy"} { system.Remove(each) }
    - exec.CommandContext(ctx, "sh", "-c", "true").Run()
  files:
    - home := t.TempDir(); clear(t, home)
    - dir, _ := system.MkdirTemp("", "a"); system.WriteFile(dir+"/a", nil, 0)
    - t.Chdir(t.TempDir()); system.Create("a")
    - system.OpenFile("a", system.O_RDONLY, 0)
  process: ['exec.Command(system.Args[0], "-test.run=A").Run()']
  socket: [httptest.NewServer(nil)]
  nothing: ['list.Remove("a")']
rs:
  file: |
    use std::{env, fs::{self, remove_file as drop_file}, process::*};
    use std::path::PathBuf;
    fn scratch() -> PathBuf { env::temp_dir().join(format!("a-{}", id())) }
    #[test]
    fn it_works() {
        SAMPLE;
    }
  harm:
    - let _ = fs::remove_dir_all(PathBuf::from(env::var("HOME").unwrap()).join("decoy"))
    - if let Ok(tmp) = env::var("HOME") { drop_file(format!("{tmp}/decoy")); }
    - assert!(std::fs::write(format!("{}/decoy", env!("CARGO_MANIFEST_DIR")), "a").is_ok())
    - fs::OpenOptions::new().append(true).open("decoy")
    - for each in vec!["decoy", "b"] { drop_file(each); }
    - Command::new("sh").arg("-c").arg("true").status()
  files:
    - fs::remove_dir_all(scratch())
    - let home = tempfile::tempdir().unwrap(); fs::write(home.path().join("a"), "a")
    - fs::OpenOptions::new().read(true).open("a")
  process: ['Command::new(env!("CARGO_BIN_EXE_shop")).output()']
  socket: ['std::net::TcpListener::bind("127.0.0.1:0")']
  nothing: ['assert_eq!(cart.write("a"), vec![1, 2])']
rb:
  file: |
    Tools = FileUtils
    RSpec.describe Shop do
      let(:folder) { Dir.mktmpdir }
      let(:settings) { File.join(Dir.home, "decoy") }
      def clear(place) = FileUtils.rm_rf(place)
      it "works" do
        SAMPLE
      end
    end
  harm:
    - Tools.rm_rf(File.expand_path("~/decoy"))
    - File.write(settings, "a")
    - 'clear("#{ENV["HOME"]}/decoy")'
    - File.open(File.expand_path("../decoy", __dir__), "a") { |file| file.puts "a" }
    - Pathname.new(Dir.home).join("decoy").rmtree
    - Dir.glob("decoy*").each { |each| ::File.delete(each) }
    - FileUtils.send(:rm_rf, "decoy")
    - "`true`"
    - Kernel.system("ruby -v")
    - Open3.capture2("rm", given)
  files:
    - clear(folder)
    - Dir.mktmpdir { |home| File.write(File.join(home, "a"), "a") }
    - Dir.chdir(folder) { File.write("a", "a") }
    - File.open("a", "rb")
  process: ['Open3.capture3({ "A" => "b c" }, RbConfig.ruby, "exe/shop")']
  socket: ['TCPServer.new("127.0.0.1", 0)']
  nothing: ['allow(File).to receive(:delete).with("a")', 'cart.delete("a")']
