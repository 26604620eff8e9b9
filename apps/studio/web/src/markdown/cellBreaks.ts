type Node = { type: string; value?: string; children?: Node[] }

/** A remark plugin. `<br>` is the only way to break a line in a table's cell, so that one tag is honoured there. */
export function cellBreaks() {
  function visit(node: Node, isInCell: boolean) {
    if (isInCell && node.type === 'html' && /^<br\s*\/?>$/i.test(node.value ?? '')) node.type = 'break'
    node.children?.forEach((child) => visit(child, isInCell || node.type === 'tableCell'))
  }
  return (root: Node) => visit(root, false)
}
