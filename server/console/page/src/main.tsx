import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/viewport.css";
import "./styles/setup.css";
import "./styles/live.css";
import "./styles/takes.css";

import { render } from "preact";

import { App } from "./shell/app";

render(<App />, document.getElementById("console")!);
