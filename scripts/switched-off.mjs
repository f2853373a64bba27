// Stands in for imports of libraries that aml must not load: commander's child_process, and Ink's react-devtools-core
// and is-in-ci, which would leave the screen blank wherever the variable CI is set.
export default false;
