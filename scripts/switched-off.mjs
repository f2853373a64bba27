// Stands in for two imports of Ink: react-devtools-core, which only development needs, and is-in-ci,
// which would leave the screen blank wherever the variable CI is set.
export default false;
