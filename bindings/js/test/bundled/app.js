// An app for a bundler. It reports to the server that it came from.

import { Morris } from "morris-tb";

Morris.open({ tables: "/tables" })
  .then((morris) => morris.value("WW./.../.../B.B.B./.../.../..W w 0 0"))
  .then(JSON.stringify, String)
  .then((answer) => fetch(`/answer/${encodeURIComponent(answer)}`));
