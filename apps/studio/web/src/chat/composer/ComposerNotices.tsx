import { Link } from 'wouter'
import { Alert } from '@/components/ui/alert'
import { useText } from '@/i18n/language'
import { isPicture } from '@/markdown/target'
import { useMe } from '@/shell/session'
import { useStore } from '@/state/store'
import { droppedStreams } from '../reply/ReplyStream'
import { modelChoice, pickModel } from './choices'
import type { Attachment } from './draft'

export function ComposerNotices({
  conversationId,
  attachments,
}: {
  conversationId?: string
  attachments: Attachment[]
}) {
  const t = useText().chat
  const model = pickModel(useMe().models, useStore(modelChoice))
  const isReconnecting = useStore(droppedStreams).some((stream) => stream.conversationId === conversationId)

  return (
    <>
      {isReconnecting && <Alert variant="warning">{t.reconnecting}</Alert>}
      {!model && (
        <Alert variant="warning">
          {t.noModel}{' '}
          <Link href="/admin/models" className="font-medium underline underline-offset-3">
            {t.addModel}
          </Link>
        </Alert>
      )}
      {model?.seesImages === false && attachments.some(({ name }) => isPicture(name)) && (
        <Alert>{t.blindModel}</Alert>
      )}
    </>
  )
}
