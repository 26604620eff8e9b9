import { Component, type ReactNode } from 'react'

export class ErrorBoundary extends Component<{ fallback: ReactNode; children: ReactNode }> {
  state = { hasFailed: false }

  static getDerivedStateFromError() {
    return { hasFailed: true }
  }

  render() {
    return this.state.hasFailed ? this.props.fallback : this.props.children
  }
}
