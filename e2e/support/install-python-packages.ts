import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installPackage, isProgram } from "@/cli/system/programs";
import { packageRoot } from "@/lib/base/config/package";
import { StartupError } from "@/lib/base/errors";
import { PYTHON, PYTHON_DIR, TOOLS_DIR } from "./tools";

const REQUIREMENTS = join(packageRoot, "e2e/support/requirements.txt");
/** Written last, so that an installation which was cut short is made again. */
const INSTALLED = join(PYTHON_DIR, "requirements.txt");

/** Schemathesis needs 3.11, and Debian's python3 comes without the means to make an environment. */
function findPython(): string | undefined {
  const check = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))";
  return ["python3", join(TOOLS_DIR, "bin/python3")].find(
    (python) => spawnSync(python, ["-c", check]).status === 0,
  );
}

function run(program: string, ...args: string[]): void {
  if (spawnSync(program, args, { stdio: ["ignore", 2, 2] }).status !== 0)
    throw new StartupError(`Installing the Python packages failed at "${[program, ...args].join(" ")}".`);
}

/** Makes the tests' virtual environment, unless it has the pinned packages already. */
export async function installPythonPackages(): Promise<void> {
  const wanted = readFileSync(REQUIREMENTS, "utf8");
  if (isProgram(PYTHON) && existsSync(INSTALLED) && readFileSync(INSTALLED, "utf8") === wanted) return;
  if (!findPython()) {
    const conda = { spec: "python>=3.11", prefix: TOOLS_DIR };
    await installPackage({ title: "Python with venv", apt: "python3-venv", brew: "python", conda });
  }
  const python = findPython();
  if (!python) throw new StartupError("The tests need Python 3.11 or later, with venv, as python3 on PATH.");

  console.error(`Installing the Python packages into ${PYTHON_DIR}`);
  run(python, "-m", "venv", "--clear", PYTHON_DIR);
  const quickly = ["--quiet", "--no-compile", "--disable-pip-version-check"];
  run(PYTHON, "-m", "pip", "install", ...quickly, "--no-deps", "--requirement", REQUIREMENTS);
  writeFileSync(INSTALLED, wanted);
}
