import "./styles/base.css";

import { render } from "preact";

render(<h1>Driftless</h1>, document.body);
