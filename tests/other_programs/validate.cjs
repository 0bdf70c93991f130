// node validate.cjs VALIDATOR_FOLDER FILE: prints the validator's report.
const [validator, file] = process.argv.slice(2);
require(validator)
  .validateBytes(new Uint8Array(require("fs").readFileSync(file)))
  .then((report) => console.log(JSON.stringify(report)));
