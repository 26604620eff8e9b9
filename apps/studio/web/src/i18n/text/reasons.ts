import type { AnyReason } from '@/api/ApiError'
import type { AppCommand, DocumentFault, Thing } from '@/api/types'
import { formatBytes } from '../format'

/** What happened and what the user can do, for every kind of reason. A missing kind fails the type check. */
type Sentences = {
  [Kind in AnyReason['kind']]: string | ((reason: Extract<AnyReason, { kind: Kind }>) => string)
}

type Words = { en: string; zh: string }

const THINGS: Record<Thing, Words> = {
  app: { en: 'app or link', zh: '应用或链接' },
  card: { en: 'question', zh: '待回答的问题' },
  conversation: { en: 'conversation', zh: '对话' },
  file: { en: 'file', zh: '文件' },
  game: { en: 'game', zh: '游戏' },
  image: { en: 'image', zh: '图片' },
  message: { en: 'message', zh: '消息' },
  model: { en: 'model', zh: '模型' },
  project: { en: 'project', zh: '项目' },
  query: { en: 'query', zh: '查询' },
  reply: { en: 'reply', zh: '回复' },
  route: { en: 'page', zh: '页面' },
  skill: { en: 'skill', zh: '技能' },
  user: { en: 'user', zh: '用户' },
  version: { en: 'version', zh: '版本' },
  work: { en: 'unfinished work', zh: '未完成的任务' },
}

const COMMANDS: Record<AppCommand, Words> = {
  install: { en: 'Installing the packages', zh: '安装依赖' },
  build: { en: 'The build', zh: '构建' },
  dev_server: { en: 'Starting the preview', zh: '启动预览' },
}

const DOCUMENT_FAULTS: Record<DocumentFault, Words> = {
  no_text: {
    en: 'has no text that can be read. If it is a scan, attach its pages as pictures',
    zh: '中没有可读取的文字。如果是扫描件，请把页面作为图片添加',
  },
  encrypted: { en: 'is locked with a password. Attach a copy without one', zh: '有密码保护，请添加未加密的副本' },
  damaged: { en: 'is damaged. Save it again, and attach the new copy', zh: '已损坏，请重新保存后再添加' },
  wrong_kind: {
    en: 'isn’t the kind of file that its name says. Save it again in that format',
    zh: '的内容与扩展名不符，请按该格式重新保存',
  },
  not_text: {
    en: 'can’t be read as text. Attach a document, a workbook, a picture or a text file',
    zh: '无法作为文本读取，请添加文档、表格、图片或文本文件',
  },
  too_complex: { en: 'is too large or complex to read. Attach a part of it', zh: '过大或过于复杂，请只添加其中一部分' },
}

export const en: Sentences = {
  // Accounts
  bad_username: ({ most }) => `A username has 1 to ${most} letters, digits, spaces or @ . + - _ characters.`,
  weak_password: ({ least, most }) => `Choose a password of ${least} to ${most} characters.`,
  weak_password_or_pin: ({ least, most }) =>
    `Choose a password of ${least} to ${most} characters, or a PIN of 4 digits.`,
  username_taken: 'That username is taken. Choose another.',
  registration_closed: 'Registration is closed. Ask the admin for an account.',
  signed_out: 'You have been signed out. Sign in again.',
  wrong_password: 'The username or password is wrong.',
  wrong_key: 'That isn’t the admin key.',
  admin_only: 'Only the admin can do that.',
  too_many_attempts: ({ minutes }) => `Too many attempts were made. Try again in ${minutes} min.`,

  // Any request
  cross_site: 'The request seemed to come from another site. Reload the page.',
  unknown_host: 'The studio isn’t set up for this address. Ask the admin which one to use.',
  malformed_request: 'The server couldn’t read that request. Check what you entered or reload the page.',
  request_too_large: ({ mebibytes }) => `That is over the limit of ${mebibytes} MB. Send something smaller.`,
  request_unanswered: 'This was sent before and may have been done. Check before you send it again.',
  not_found: ({ thing }) => `This ${THINGS[thing].en} doesn’t exist, or has been deleted.`,
  bad_name: ({ most }) => `Give a name of 1 to ${most} characters.`,
  empty_message: 'The message is empty. Write something first.',
  message_too_long: ({ bytes }) => `The message is over ${formatBytes(bytes)}. Shorten it.`,
  shutting_down: 'The server is shutting down. Try again in a moment.',
  interrupted: 'The server stopped before this was finished. Try again.',
  database_down: 'The studio’s database doesn’t answer. Try again in a moment or tell the admin.',
  internal: 'The server failed. Try again or tell the admin, who can see why.',
  unrecorded: 'This failed for a reason that wasn’t recorded. Try again.',

  // Models
  no_model: 'No model is set up yet. Ask the admin to add one.',
  unknown_model: ({ name }) => `The model “${name}” is no longer offered. Choose another.`,
  model_unreachable: 'The model can’t be reached. Try again or tell the admin.',
  model_misconfigured: 'The model isn’t set up right. Choose another or tell the admin.',
  model_refused: 'The model refused the request. Reword it or choose another model.',
  model_busy: 'The model is busy or down. Try again in a moment.',
  model_broke_off: 'The model’s reply broke off. Try again.',
  model_silent: 'The model gave no answer in time. Try again.',
  model_unusable: 'The model gave no usable reply. Try again or choose another model.',
  model_blind: 'This model can’t see pictures. Choose one that can.',
  context_full: 'That is more than the model can read at once. Shorten it or choose a larger model.',

  // Fair shares
  user_token_limit: ({ limit }) =>
    `Your monthly limit of ${limit.toLocaleString('en')} tokens is reached. Ask the admin to raise it.`,
  project_token_limit: ({ limit }) =>
    `This project’s limit of ${limit.toLocaleString('en')} tokens is reached. Ask the admin to raise it.`,
  build_limit: ({ limit }) => `Your limit of builds at once (${limit}) is reached. Wait for one or stop it.`,
  project_limit: ({ limit }) =>
    `Your limit of projects and games (${limit}) is reached. Delete one or ask the admin.`,
  disk_limit: ({ mebibytes }) =>
    `Your ${mebibytes} MB of storage is used up. Delete a project or a conversation, or ask the admin.`,

  // Chat
  still_replying: 'A reply is still being written. Wait for it or stop it.',
  reply_not_stopped: 'The reply hasn’t stopped yet. Try again in a moment.',
  conversation_moved_on: 'The conversation has gone on since that message. Read the newer ones first.',
  attachments_off: 'The admin has turned attachments off. Paste the text instead.',
  too_many_attachments: ({ most }) => `A message takes up to ${most} attachments. Remove some.`,
  upload_broke_off: 'The upload broke off. Try again.',
  empty_file: 'The file is empty. Choose another.',
  bad_file_name: 'That can’t be a file’s name. Rename the file.',
  file_name_too_long: ({ bytes }) => `The file’s name is over ${bytes} bytes. Shorten it.`,
  not_an_image: ({ name }) => `${name} can’t be read as a picture. Save it as PNG, JPEG, GIF or WebP.`,
  image_too_large: ({ name, bytes, pixels }) =>
    `${name} is over ${formatBytes(bytes)} or ${pixels} pixels a side. Attach a smaller copy.`,
  unreadable_document: ({ name, fault }) => `${name} ${DOCUMENT_FAULTS[fault].en}.`,
  file_missing: ({ path }) => `${path} is no longer in the workspace. Remove it or attach it again.`,
  file_too_large: ({ path, mebibytes }) => `${path} is over the limit of ${mebibytes} MB. Make it smaller.`,
  unwritable: ({ path }) => `${path} can’t be saved. Try another name.`,
  workspace_crowded: ({ most }) => `The workspace holds over ${most} files. Delete some.`,
  workspace_full: ({ mebibytes }) => `The workspace would hold over ${mebibytes} MB. Delete some files.`,

  // Projects
  no_sandbox: 'Apps can’t be built here until the admin sets up a sandbox.',
  sandbox_failed: 'The sandbox failed. Try again or tell the admin.',
  unknown_template: ({ known }) => `That template doesn’t exist. Choose one of ${known}.`,
  project_busy: 'The team is at work on this project. Wait for it or stop it.',
  work_not_stopped: 'The work hasn’t stopped yet. Try again in a moment.',
  race_waits: 'A race is waiting for your choice. Keep one of its versions first.',
  file_changed: ({ path }) => `${path} has changed since you began your edit. Look at the new text first.`,
  file_exists: ({ path }) => `The project has a file ${path} already. Choose another name.`,
  bad_path: ({ path }) => `“${path}” can’t be a project’s file. Give a path such as src/App.tsx.`,
  path_clash: ({ path, other }) => `${path} can’t be a file while ${other} is one. Choose another path.`,
  project_too_large: ({ files, mebibytes }) =>
    `A project or its build holds up to ${files} files and ${mebibytes} MB. Remove some files.`,
  target_gone: 'The selected element’s file is no longer in the project. Select it again.',
  wrong_answer: 'That answer doesn’t fit the question. Reload the page and answer again.',
  no_feature_ticked: 'Tick at least one feature.',
  too_many_features: ({ most }) => `A build takes up to ${most} features. Untick some.`,
  feature_too_long: ({ characters, bytes }) =>
    `Shorten the feature’s title to ${characters} characters and its detail to ${formatBytes(bytes)}.`,
  feature_untitled: ({ detail }) => `Give the feature “${detail}” a title.`,
  feature_twice: ({ title }) => `Two features are named “${title}”. Rename one.`,

  // Builds and previews
  work_failed: 'The work couldn’t be finished. Try again or describe it another way.',
  nothing_changed: 'The work ended with every file as it was. Say it another way.',
  took_too_long: ({ minutes }) =>
    `The work was ended after ${minutes} min. Try again or ask for less at once.`,
  bad_manifest: 'package.json isn’t valid. Correct it or use Fix bug.',
  too_many_packages: ({ most }) => `A project takes up to ${most} packages. Remove some from package.json.`,
  foreign_package: ({ name, range }) =>
    `Only the registry’s packages are installed. Give “${name}” a version in package.json instead of “${range}”.`,
  command_failed: ({ command }) => `${COMMANDS[command].en} failed. Correct the code or use Fix bug.`,
  command_timed_out: ({ command, seconds }) =>
    `${COMMANDS[command].en} took over ${seconds} s and was ended. Try again.`,
  no_page_built: 'The build made no dist/index.html. Correct its settings or use Fix bug.',
  preview_asleep: 'The preview has stopped. Reload to start it again.',
  preview_unreachable: 'The preview doesn’t answer. Reload to start it again.',
  service_worker: 'An app can’t have a service worker here. Remove it.',
  databases_off: 'This studio gives apps no database. Ask the admin if you need one.',
  no_database: 'The app has no database yet. Ask the team to add one.',
  query_failed: 'The database refused that query. Correct it and try again.',

  // Games
  bad_game: 'The game’s files aren’t valid. Check them and try again.',
  game_takes_no_questions: 'The game team can’t answer questions. Resume the work, or say what to change.',
  game_unplayable: 'This version of the game can’t be played yet. Resume it.',
  images_missing: ({ count }) => `${count} of the game’s images couldn’t be made. Resume to try again.`,

  // The admin's settings
  bad_link: 'Give a link that starts with https://.',
  not_a_brand_image: 'That isn’t a usable image. Choose a PNG, JPEG, GIF, WebP, ICO or SVG file.',
  unknown_provider: ({ known }) => `That provider isn’t known. Choose one of ${known}.`,
  model_name_missing: 'Give the model’s name at its provider.',
  bad_context_size: ({ least }) => `Give a context size from ${least} to a billion tokens.`,
  bad_model_settings: 'These settings can’t be used for a model. Correct them.',
  model_from_environment: 'The model of that name comes from the server’s own settings. Change it there.',
  model_test_failed: 'The model failed the test. Check its address, name and key.',
  bad_zip: 'That zip can’t be read. Pack it again.',
  zip_too_large: ({ mebibytes }) => `The zip expands to over ${mebibytes} MB. Leave some files out.`,
  zip_crowded: ({ most }) => `The zip has over ${most} entries. Leave some out.`,
  zip_escapes: ({ name }) => `“${name}” in the zip is a link or reaches outside it. Leave it out.`,
  no_skill_in_zip: 'The zip holds no SKILL.md. Add one.',
  bad_skill: 'The skill isn’t valid. Correct its SKILL.md.',
  built_in_skill: 'A built-in skill can’t be removed.',

  // The page's own
  offline: 'Can’t reach the server. Check your connection and try again.',
  too_large_for_proxy: 'That is too large for this server. Send something smaller.',
  draft_file_lost: ({ name }) => `This browser no longer has ${name}. Remove it and attach it again.`,
  unexpected: 'Something went wrong. Try again or reload the page.',
}

export const zh: Sentences = {
  // Accounts
  bad_username: ({ most }) => `用户名须为 1 到 ${most} 个字符，可包含文字、数字、空格和 @ . + - _。`,
  weak_password: ({ least, most }) => `请设置 ${least} 到 ${most} 个字符的密码。`,
  weak_password_or_pin: ({ least, most }) => `请设置 ${least} 到 ${most} 个字符的密码，或 4 位数字的 PIN。`,
  username_taken: '该用户名已被使用，请换一个。',
  registration_closed: '注册已关闭，请联系管理员开通账号。',
  signed_out: '登录已失效，请重新登录。',
  wrong_password: '用户名或密码错误。',
  wrong_key: '管理密钥错误。',
  admin_only: '只有管理员可以执行此操作。',
  too_many_attempts: ({ minutes }) => `尝试次数过多，请在 ${minutes} 分钟后再试。`,

  // Any request
  cross_site: '该请求似乎来自其他网站，请刷新页面。',
  unknown_host: '工作室不能通过这个地址访问，请向管理员询问正确的地址。',
  malformed_request: '服务器无法识别该请求，请检查输入的内容或刷新页面。',
  request_too_large: ({ mebibytes }) => `内容超过了 ${mebibytes} MB 的上限，请缩小后再发送。`,
  request_unanswered: '该请求之前已发送过，可能已经执行，请先确认再重新发送。',
  not_found: ({ thing }) => `该${THINGS[thing].zh}不存在或已被删除。`,
  bad_name: ({ most }) => `名称须为 1 到 ${most} 个字符。`,
  empty_message: '消息是空的，请先输入内容。',
  message_too_long: ({ bytes }) => `消息超过了 ${formatBytes(bytes)}，请缩短后再发送。`,
  shutting_down: '服务器正在关闭，请稍后再试。',
  interrupted: '服务器在完成前停止了，请重试。',
  database_down: '工作室的数据库没有响应，请稍后再试或联系管理员。',
  internal: '服务器出错，请重试或联系管理员查看原因。',
  unrecorded: '操作失败，原因未被记录，请重试。',

  // Models
  no_model: '尚未配置模型，请联系管理员添加。',
  unknown_model: ({ name }) => `模型“${name}”已不可用，请选择其他模型。`,
  model_unreachable: '无法连接模型，请重试或联系管理员。',
  model_misconfigured: '模型配置有误，请选择其他模型或联系管理员。',
  model_refused: '模型拒绝了该请求，请换个说法或选择其他模型。',
  model_busy: '模型繁忙或暂不可用，请稍后再试。',
  model_broke_off: '模型的回复中断了，请重试。',
  model_silent: '模型响应超时，请重试。',
  model_unusable: '模型没有给出可用的回复，请重试或选择其他模型。',
  model_blind: '该模型无法识别图片，请选择支持图片的模型。',
  context_full: '内容超出了模型一次能读取的长度，请缩短内容或选择容量更大的模型。',

  // Fair shares
  user_token_limit: ({ limit }) => `你本月的 ${limit.toLocaleString('zh')} token 额度已用完，请联系管理员提高上限。`,
  project_token_limit: ({ limit }) => `该项目的 ${limit.toLocaleString('zh')} token 额度已用完，请联系管理员提高上限。`,
  build_limit: ({ limit }) => `你同时进行的构建已达上限（${limit} 个），请等待完成或先停止一个。`,
  project_limit: ({ limit }) => `你的项目和游戏已达上限（${limit} 个），请删除一个或联系管理员。`,
  disk_limit: ({ mebibytes }) => `你的 ${mebibytes} MB 存储空间已用完，请删除项目或对话，或联系管理员。`,

  // Chat
  still_replying: '回复仍在生成，请等待或先停止。',
  reply_not_stopped: '回复尚未停止，请稍后再试。',
  conversation_moved_on: '该消息之后对话已有更新，请先查看最新的消息。',
  attachments_off: '管理员已关闭附件功能，请直接粘贴文字。',
  too_many_attachments: ({ most }) => `每条消息最多 ${most} 个附件，请移除一些。`,
  upload_broke_off: '上传中断了，请重试。',
  empty_file: '文件是空的，请选择其他文件。',
  bad_file_name: '文件名无效，请重命名。',
  file_name_too_long: ({ bytes }) => `文件名超过了 ${bytes} 字节，请缩短。`,
  not_an_image: ({ name }) => `${name} 不是可识别的图片，请另存为 PNG、JPEG、GIF 或 WebP。`,
  image_too_large: ({ name, bytes, pixels }) => `${name} 超过了 ${formatBytes(bytes)} 或边长 ${pixels} 像素，请缩小后再添加。`,
  unreadable_document: ({ name, fault }) => `${name} ${DOCUMENT_FAULTS[fault].zh}。`,
  file_missing: ({ path }) => `工作区中已没有 ${path}，请移除它或重新添加。`,
  file_too_large: ({ path, mebibytes }) => `${path} 超过了 ${mebibytes} MB 的上限，请缩小文件。`,
  unwritable: ({ path }) => `无法保存 ${path}，请换个名称再试。`,
  workspace_crowded: ({ most }) => `工作区的文件超过了 ${most} 个，请删除一些。`,
  workspace_full: ({ mebibytes }) => `工作区将超过 ${mebibytes} MB，请删除一些文件。`,

  // Projects
  no_sandbox: '服务器上没有可用的沙箱，无法构建应用，请联系管理员。',
  sandbox_failed: '沙箱出错，请重试或联系管理员。',
  unknown_template: ({ known }) => `该模板不存在，请从以下模板中选择：${known}。`,
  project_busy: '团队正在处理这个项目，请等待或先停止。',
  work_not_stopped: '任务尚未停止，请稍后再试。',
  race_waits: '竞赛的结果还在等你选择，请先保留其中一个版本。',
  file_changed: ({ path }) => `${path} 在你编辑期间已被修改，请先查看最新内容。`,
  file_exists: ({ path }) => `项目中已有 ${path}，请换个名称。`,
  bad_path: ({ path }) => `“${path}”不能用作项目文件，请填写类似 src/App.tsx 的路径。`,
  path_clash: ({ path, other }) => `${path} 与文件 ${other} 冲突，请换个路径。`,
  project_too_large: ({ files, mebibytes }) => `项目或其构建产物最多 ${files} 个文件、${mebibytes} MB，请删除一些文件。`,
  target_gone: '所选元素的文件已不在项目中，请重新选择。',
  wrong_answer: '该回答与问题不匹配，请刷新页面后重新作答。',
  no_feature_ticked: '请至少勾选一项功能。',
  too_many_features: ({ most }) => `每次构建最多 ${most} 项功能，请取消勾选一些。`,
  feature_too_long: ({ characters, bytes }) => `功能标题最多 ${characters} 个字符，说明最多 ${formatBytes(bytes)}，请缩短。`,
  feature_untitled: ({ detail }) => `请为功能“${detail}”填写标题。`,
  feature_twice: ({ title }) => `有两项功能都叫“${title}”，请修改其中一项。`,

  // Builds and previews
  work_failed: '任务未能完成，请重试或换个说法。',
  nothing_changed: '任务结束了，但没有任何文件改动，请换个说法。',
  took_too_long: ({ minutes }) => `任务超过 ${minutes} 分钟，已被终止，请重试或拆成更小的需求。`,
  bad_manifest: 'package.json 无效，请手动修改或点击“修复问题”。',
  too_many_packages: ({ most }) => `项目最多使用 ${most} 个依赖包，请从 package.json 中移除一些。`,
  foreign_package: ({ name, range }) => `只能安装软件源中的依赖包，请在 package.json 中把“${name}”的“${range}”改为版本号。`,
  command_failed: ({ command }) => `${COMMANDS[command].zh}失败，请修改代码或点击“修复问题”。`,
  command_timed_out: ({ command, seconds }) => `${COMMANDS[command].zh}超过 ${seconds} 秒，已被终止，请重试。`,
  no_page_built: '构建没有生成 dist/index.html，请修改构建配置或点击“修复问题”。',
  preview_asleep: '预览已停止，请刷新以重新启动。',
  preview_unreachable: '预览没有响应，请刷新以重新启动。',
  service_worker: '这里的应用不能使用 Service Worker，请将其移除。',
  databases_off: '此工作室未向应用提供数据库，如有需要请联系管理员。',
  no_database: '应用还没有数据库，可以让团队添加。',
  query_failed: '数据库拒绝了该查询，请修改后重试。',

  // Games
  bad_game: '游戏文件无效，请检查后重试。',
  game_takes_no_questions: '游戏团队无法回答问题，请继续制作，或说明要修改什么。',
  game_unplayable: '这个版本的游戏还不能玩，请继续制作。',
  images_missing: ({ count }) => `游戏有 ${count} 张图片未能生成，请继续制作以重试。`,

  // The admin's settings
  bad_link: '链接须以 https:// 开头。',
  not_a_brand_image: '无法使用该图片，请选择 PNG、JPEG、GIF、WebP、ICO 或 SVG 文件。',
  unknown_provider: ({ known }) => `无法识别该服务商，请从以下选项中选择：${known}。`,
  model_name_missing: '请填写该模型在服务商处的名称。',
  bad_context_size: ({ least }) => `上下文长度须在 ${least} 到 10 亿 token 之间。`,
  bad_model_settings: '模型设置无效，请修改。',
  model_from_environment: '同名模型来自服务器自身的配置，请在那里修改。',
  model_test_failed: '模型测试失败，请检查地址、名称和密钥。',
  bad_zip: '无法读取该 zip 文件，请重新打包。',
  zip_too_large: ({ mebibytes }) => `zip 解压后超过 ${mebibytes} MB，请去掉一些文件。`,
  zip_crowded: ({ most }) => `zip 中的条目超过 ${most} 个，请去掉一些。`,
  zip_escapes: ({ name }) => `zip 中的“${name}”是链接或指向压缩包之外，请将其去掉。`,
  no_skill_in_zip: 'zip 中没有 SKILL.md，请添加。',
  bad_skill: '技能无效，请修改其 SKILL.md。',
  built_in_skill: '内置技能无法移除。',

  // The page's own
  offline: '无法连接服务器，请检查网络后重试。',
  too_large_for_proxy: '内容过大，服务器无法接收，请缩小后再发送。',
  draft_file_lost: ({ name }) => `浏览器中已没有 ${name}，请移除后重新添加。`,
  unexpected: '出了点问题，请重试或刷新页面。',
}
