"""Scenes from standard input, and pictures to standard output."""
import json
import os
import pty
import socket
import subprocess

from support import BLUE, LIME, PROGRAM, RAMP, RED, Case, ending_of, plain, showing


class Pipes(Case):
    def test_commands_read_standard_input(self) -> None:
        self.succeed("render - -o {name}.bmp", plain("red"))
        self.succeed("thumbnail - --size 1 -o small.bmp", showing("stdin.bmp"))
        self.assertEqual(self.color("small.bmp"), RED)
        self.assertEqual(json.loads(self.succeed("inspect - --pixel 0,0 --json", plain("blue")))["pixel"], [*BLUE, 255])
        self.assertEqual(self.succeed("sheet - -o - --format png", plain("red"))[:4], b"\x89PNG")
        self.succeed("check -", plain("red"))

    def test_tables_and_values_come_from_standard_input(self) -> None:
        self.write("s.json", plain("red"))
        self.assertEqual(self.succeed("render s.json --data - -o - --format rgba", "color\nblue\nlime\n"),
                         bytes([*BLUE, 255, *LIME, 255]))
        self.assertEqual(self.succeed("render s.json --vars - -o - --format rgba", {"color": "blue"}),
                         bytes([*BLUE, 255]))

    def test_mistakes_point_into_standard_input(self) -> None:
        for text, message in [('{"size": [1, 1],\n "bakground": 1}', "<stdin>:2:2: /bakground"),
                              ("{nonsense", "<stdin>:1:2"), ("", "empty")]:
            for line in ["check -", "render - -o a.png"]:
                status, _, err = self.attempt(line, text)
                self.assertEqual(status, 2)
                self.assertIn(message, err)

    def test_each_format_has_the_bytes_of_its_file(self) -> None:
        for ending in "png jpg jpeg webp bmp tga apng gif".split():
            self.succeed(f"render - -o a.{ending}", RAMP)
            self.assertEqual(self.succeed(f"render - -o - --format {ending} --jobs 3", RAMP), self.read(f"a.{ending}"))

    def test_raw_frames_are_in_order_and_straight(self) -> None:
        frames = b"".join(bytes([n, 0, 0, 255]) * 64 * 64 for n in range(40))
        for jobs in 1, 2, 7:
            self.assertTrue(self.succeed(f"render - -o - --format rgba --jobs {jobs}", RAMP) == frames)
        self.assertEqual(self.succeed("render - -o - --format rgba", plain("#ff000080")), bytes([*RED, 128]))

    def test_a_closed_pipe_ends_the_run_quietly(self) -> None:
        self.write("s.json", RAMP)
        for flags in "rgba", "png --keep-going", "apng --keep-going":
            child = self.start(f"render s.json --frames 0:900000 --jobs 3 -o - --format {flags}")
            assert child.stdout
            child.stdout.read(10)
            child.stdout.close()
            self.assertEqual(ending_of(child), (0, b""))
        reader, writer = os.pipe()
        os.close(reader)
        for line in "schema", "sheet s.json -o - --format png":
            self.assertEqual(self.attempt(line, stdout=writer), (0, None, ""))
        os.close(writer)

    def test_streams_may_be_sockets_that_do_not_block(self) -> None:
        ours, theirs = socket.socketpair()
        theirs.setblocking(False)
        line = [PROGRAM, *"render - -o - --format rgba".split()]
        with ours, theirs, subprocess.Popen(line, stdin=theirs.fileno(), stdout=theirs.fileno()):
            theirs.close()
            ours.sendall(json.dumps(plain("red", 900)).encode())
            ours.shutdown(socket.SHUT_WR)
            with ours.makefile("rb") as stream:
                self.assertTrue(stream.read() == bytes([*RED, 255]) * 900 * 900)

    def test_a_full_disk_is_the_machines_fault(self) -> None:
        with open("/dev/full", "wb") as full:
            status, _, err = self.attempt("render - -o - --format rgba --keep-going", RAMP, full.fileno())
        self.assertEqual((status, err), (3, "offstage: cannot write to standard output: No space left on device\n"))

    def test_conflicts_are_refused(self) -> None:
        self.write("a.json", plain("red"))
        self.write("b.json", plain("red", 2))
        for flags, message in [("-o -", "needs --format"), ("-o - --format png --json", "--json and -o -"),
                               ("-o - --format png --incremental", "--incremental"), ("-o - --format avi", '"rgba"'),
                               ("-o a.png --format gif", "another format"), ("-o a.png --format rgba", "give -o -"),
                               ("b.json -o - --format gif", "room for one"), ("- - -o a.png", "more than once"),
                               ("b.json -o - --format rgba", "b.json: raw frames must have one size"),
                               ("-o - --format png --watch", "--watch"), ("- -o a.png --watch", "only once")]:
            status, _, err = self.attempt(f"render a.json {flags}")
            self.assertEqual(status, 2, flags)
            self.assertIn(message, err)
        screen, terminal = pty.openpty()
        self.assertIn("terminal", self.attempt("render a.json -o - --format png", stdout=terminal)[2])
        os.close(terminal)
        os.close(screen)
